//! Indexes the catalogue of rules, and gives the CLI the page that `nodequake html` writes.
//!
//! A checkout and the packaged crate have the page in dist/. A `cargo install --git` does not, so it
//! is built here if the wasm32 target is installed. Otherwise it stays empty, and `html` says so.

#[path = "build/facts.rs"]
mod facts;
#[path = "src/catalog/template.rs"]
#[expect(dead_code, reason = "the names of the built-in placeholders are not needed here")]
mod template;
#[path = "src/catalog/yaml.rs"]
mod yaml;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

const PAGE: &str = "dist/nodequake.html";
const WASM: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=rules");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut facts = facts::Facts::default();
    fs::write(out.join("catalog.rs"), index_of_rules(&mut facts)?)?;
    fs::write(out.join("facts.rs"), facts.source())?;
    fs::write(out.join("shared.json"), documents_of("shared.yaml")?.remove(0).to_string())?;
    if env::var_os("CARGO_FEATURE_CLI").is_none() {
        return Ok(());
    }
    let is_release = env::var("PROFILE")? == "release";
    // Cargo takes a missing file as changed on every build, which debug builds should not pay for.
    if is_release || Path::new(PAGE).exists() {
        println!("cargo::rerun-if-changed={PAGE}");
    }
    let page = match fs::read(PAGE) {
        Ok(page) => page,
        Err(_) if is_release && has_wasm_target()? => build_page(&out)?,
        Err(_) => Vec::new(),
    };
    Ok(fs::write(out.join("nodequake.html"), page)?)
}

/// Rust source that lists each document with its types and ids, as JSON without its cases and facts.
fn index_of_rules(facts: &mut facts::Facts) -> Result<String, Box<dyn Error>> {
    let mut files = Vec::new();
    for folder in fs::read_dir("rules")? {
        let folder = folder?;
        for file in fs::read_dir(folder.path()).into_iter().flatten() {
            files.push(format!("{}/{}", folder.file_name().display(), file?.file_name().display()));
        }
    }
    files.retain(|file| file.ends_with(".yaml"));
    files.sort();

    let mut entries = Vec::new();
    for file in files {
        for mut document in documents_of(&file)? {
            document.as_object_mut().and_then(|keys| keys.remove("cases"));
            facts.take(&file, &mut document)?;
            for rule in document.get_mut("rules").and_then(Value::as_array_mut).into_iter().flatten() {
                facts.take(&file, rule)?;
            }
            let types = match &document["types"] {
                Value::Array(types) => Value::from(types.clone()),
                single => single.as_str().into_iter().collect(),
            };
            let rules = document["rules"].as_array().into_iter().flatten();
            let ids = rules.filter_map(|rule| rule["id"].as_str()).collect::<Vec<_>>().join(" ");
            let json = document.to_string();
            entries
                .push(format!("Entry {{ file: {file:?}, types: &{types}, ids: {ids:?}, json: {json:?} }}"));
        }
    }
    let (count, entries) = (entries.len(), entries.join(",\n"));
    Ok(format!("const COUNT: usize = {count};\nstatic ENTRIES: [Entry; COUNT] = [{entries}];"))
}

fn documents_of(file: &str) -> Result<Vec<Value>, Box<dyn Error>> {
    let text = fs::read_to_string(Path::new("rules").join(file))?;
    let mut documents = Vec::new();
    for json in
        yaml::documents(&text).map_err(|slip| format!("rules/{file}:{}: {}", slip.line, slip.message))?
    {
        let at = |error| format!("rules/{file}:{}: {error}", json.first_line);
        documents.push(serde_json::from_str(&json.text).map_err(at)?);
    }
    Ok(documents)
}

fn has_wasm_target() -> Result<bool, Box<dyn Error>> {
    let output =
        Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", WASM]).output()?;
    Ok(output.status.success() && Path::new(String::from_utf8(output.stdout)?.trim()).is_dir())
}

fn build_page(out: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let (target, site) = (out.join("target"), out.join("site"));
    let cargo = |arguments: &str| -> Result<Command, env::VarError> {
        let mut command = Command::new(env::var("CARGO")?);
        command.args(arguments.split(' ')).arg("--no-default-features").arg("--target-dir").arg(&target);
        // These describe the outer build, which is for another target.
        for name in
            ["CARGO_FEATURE_CLI", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_TARGET", "RUSTC_WORKSPACE_WRAPPER"]
        {
            command.env_remove(name);
        }
        Ok(command)
    };
    let mut compile =
        cargo(&format!("build --profile web --bin nodequake-web --features web --target {WASM}"))?;
    let mut bundle = cargo("run --profile bundle --bin nodequake-bundle --features bindgen")?;
    bundle.arg("--").arg(&site).arg(target.join(WASM).join("web/nodequake-web.wasm"));
    if !(compile.status()?.success() && bundle.status()?.success()) {
        return Err("the page for `nodequake html` did not build".into());
    }
    Ok(fs::read(site.join("nodequake.html"))?)
}
