//! Turns the wasm module and www/ into the single-file page and the npm module. Run it in the project's root.
//!
//! `nodequake-bundle FOLDER` takes wasm-bindgen's output from FOLDER, where Trunk has put it, and
//! replaces it. With the `bindgen` feature, `nodequake-bundle FOLDER MODULE.wasm` makes that output first.

mod folders;
mod types;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nodequake::internal::pack::{self, LinkOptions};
use nodequake::internal::{input, rules};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NAME: &str = "nodequake-web";
const VIEWER_STYLES: &[&str] =
    &["base", "bar", "welcome", "verdict", "rail", "tree", "detail", "rollout", "workloads"];

#[derive(Serialize, Deserialize)]
struct Example {
    title: String,
    blurb: String,
    /// The names of plans and snapshots, each with its file under tests/plans.
    #[serde(skip_serializing)]
    plans: Vec<(String, String)>,
    #[serde(default)]
    link: String,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let site = arguments.next().ok_or("usage: nodequake-bundle FOLDER [MODULE.wasm]")?;
    #[cfg(feature = "bindgen")]
    if let Some(module) = arguments.next() {
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen.input_path(module).no_modules(true)?.remove_name_section(true).generate(&site)?;
    }
    let glue = String::from_utf8(take(&site.join(format!("{NAME}.js")))?)?;
    let mut wasm = take(&site.join(format!("{NAME}_bg.wasm")))?;
    folders::blank_out(&mut wasm)?;
    let styles = VIEWER_STYLES
        .iter()
        .map(|name| source(&format!("www/css/{name}.css")))
        .collect::<Result<String>>()?;
    let shared = built(&glue, &wasm)? + &scripts(&["runtime", "folders", "inputs", "opening", "host"])?;

    let script = format!(
        "(() => {{\n\"use strict\";\n{shared}{}{}}})();",
        constant("EXAMPLES", &examples()?)?,
        scripts(&["rehearsal", "page"])?
    );
    let page = page(&script, &(source("www/css/page.css")? + &styles))?;
    fs::write(site.join("index.html"), &page)?;
    fs::write(site.join("nodequake.html"), &page)?;
    let module = format!(
        "{shared}{}{}export {{ analyze, defineElement }};\n",
        constant("STYLES", &styles)?,
        scripts(&["element", "reading", "analyze"])?
    );
    fs::write(site.join("nodequake.js"), module)?;
    fs::write(site.join("nodequake.d.ts"), source("www/nodequake.d.ts")?)?;
    let schema = types::schema();
    fs::write(site.join("report.schema.json"), format!("{schema:#}\n"))?;
    fs::write(site.join("report.d.ts"), types::typescript(&schema))?;
    fs::write(site.join("own-rules.schema.json"), format!("{:#}\n", rules::schema::of_team_files()))?;
    fs::write(
        site.join("built-in-rules.schema.json"),
        format!("{:#}\n", rules::schema::of_built_in_files()),
    )?;
    Ok(())
}

fn take(file: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(file).map_err(|error| format!("{}: {error}", file.display()))?;
    fs::remove_file(file)?;
    Ok(bytes)
}

/// Line ends are made plain, as a browser does before it checks an inline script against its hash.
fn source(path: &str) -> Result<String> {
    let text = fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    Ok(text.replace("\r\n", "\n"))
}

/// Joins modules into one scope, since a page opened from a file cannot import. Each import must be on
/// one line.
///
/// esbuild would do this better, but `cargo install --git` runs this code and must not need Node.
fn scripts(names: &[&str]) -> Result<String> {
    let joined = names.iter().map(|name| source(&format!("www/js/{name}.js"))).collect::<Result<String>>()?;
    let mut script = String::new();
    for line in joined.split_inclusive('\n') {
        if !line.starts_with("import ") {
            script.push_str(line.strip_prefix("export ").unwrap_or(line));
        }
    }
    Ok(script)
}

fn constant(name: &str, value: &impl Serialize) -> Result<String> {
    Ok(format!("const {name} = {};\n", serde_json::to_string(value)?.replace('<', "\\u003c")))
}

/// What www/js/built.d.ts declares.
fn built(glue: &str, wasm: &[u8]) -> Result<String> {
    let is_code = |line: &&str| !line.starts_with(['*', '\n']) && !line.starts_with("/**");
    let glue: String =
        glue.split_inclusive('\n').map(|line| line.trim_start_matches(' ')).filter(is_code).collect();
    let factory = format!("function newBindings() {{\n{glue}\nreturn wasm_bindgen;\n}}\n");
    let worker = constant("WORKER_SOURCE", &(factory.clone() + &scripts(&["reading", "worker"])?))?;
    Ok(format!("{}{factory}{worker}", constant("WASM", &STANDARD.encode(deflate(wasm)?))?))
}

fn deflate(wasm: &[u8]) -> Result<Vec<u8>> {
    // A debug build is many times as large, and its size does not matter.
    if std::env::var("TRUNK_PROFILE").is_ok_and(|profile| profile == "debug") {
        return Ok(miniz_oxide::deflate::compress_to_vec_zlib(wasm, 1));
    }
    let mut deflated = Vec::new();
    // More rounds gain little, and each takes seconds.
    let options = zopfli::Options { iteration_count: 2.try_into()?, ..zopfli::Options::default() };
    zopfli::compress(options, zopfli::Format::Zlib, wasm, &mut deflated)?;
    Ok(deflated)
}

/// Each example is a link, so the page opens it as it would any other.
fn examples() -> Result<Vec<Example>> {
    let mut examples: Vec<Example> = serde_json::from_str(&source("www/examples.json")?)?;
    for example in &mut examples {
        let mut batch = input::Batch::default();
        for (name, file) in &example.plans {
            batch.add(name, source(&format!("tests/plans/{file}"))?.as_bytes());
        }
        let plans = batch.finish();
        if let Some(unread) = plans.errors.first() {
            return Err(format!("{}: {}", unread.name, unread.message).into());
        }
        example.link =
            pack::link(&plans, &LinkOptions { viewer_url: "", budget: usize::MAX, minimal: false }).url;
    }
    Ok(examples)
}

fn page(script: &str, styles: &str) -> Result<String> {
    let hash = |text: &str| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text)));
    let early_styles = source("www/css/damaged.css")?;
    let policy = format!(
        "default-src 'none'; script-src {} 'wasm-unsafe-eval'; style-src {} {}; worker-src blob:; img-src data:; \
         base-uri 'none'; form-action 'none'",
        hash(script),
        hash(&early_styles),
        hash(styles)
    );
    let template = source("www/index.html")?;
    Ok(template
        .split_inclusive('\n')
        .filter(|line| !line.contains("data-trunk"))
        .collect::<String>()
        .replace(
            "<!--policy-->",
            &format!("<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">"),
        )
        .replace("<!--early styles-->", &format!("<style>{early_styles}</style>"))
        .replace("<!--styles-->", &format!("<style>{styles}</style>"))
        // A module runs only once the whole page is parsed, so a saved report is made from all of it.
        .replace("<!--script-->", &format!("<script type=\"module\">{script}</script>")))
}
