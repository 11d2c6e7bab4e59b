# shellcheck shell=bash
# Sourced by the other scripts. Each `need_` function puts its tools on PATH, and installs what is
# missing into .tools, or into the folder that NODEQUAKE_TOOLS names.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
tools=${NODEQUAKE_TOOLS:-.tools}
[[ $tools == /* ]] || tools=$root/$tools
target=${CARGO_TARGET_DIR:-$root/target}
export CARGO_TARGET_DIR=$target
rust_version=1.96.0
wasm=wasm32-unknown-unknown

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
  echo "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

find_conda() { command -v micromamba || command -v mamba || command -v conda; }

# For machines with no conda of any kind.
fetch_micromamba() {
  local platform
  case $(uname -sm) in
    "Linux x86_64") platform=linux-64 ;;
    "Linux aarch64") platform=linux-aarch64 ;;
    "Darwin x86_64") platform=osx-64 ;;
    "Darwin arm64") platform=osx-arm64 ;;
    *) fail "Install micromamba, mamba or conda, and run this again." ;;
  esac
  if [[ ! -x $tools/micromamba ]]; then
    curl --fail --silent --show-error --location --create-dirs --output "$tools/micromamba" \
      "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform" ||
      fail "micromamba could not be downloaded. Install it, mamba or conda, and run this again."
    chmod +x "$tools/micromamba"
  fi
  echo "$tools/micromamba"
}

# conda_install FOLDER PACKAGE...
conda_install() {
  local prefix=$tools/$1 manager
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return
  say "Installing $*"
  manager=$(find_conda || fetch_micromamba)
  rm -rf "$prefix"
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$tools/cache} "$manager" create --quiet --yes --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" >&2 || fail "Could not install $* from conda-forge."
  echo "$*" >"$prefix/.packages"
}

# need PROGRAM PACKAGE...: the user's own copy of a program comes first.
need() {
  has "$1" && return
  conda_install "$@"
  PATH=$PATH:$tools/$1/bin
}

has_wasm_target() { has rustc && [[ -d $(rustc --print target-libdir --target $wasm 2>/dev/null) ]]; }

need_rust() {
  if has_wasm_target; then
    return
  elif find_conda >/dev/null || ! has rustup; then
    # scripts/check-installs also tries an install with this Rust, which lacks the target.
    NODEQUAKE_PLAIN_RUSTC=$(command -v rustc || true)
    export NODEQUAKE_PLAIN_RUSTC
    conda_install rust "rust=$rust_version" "rust-std-$wasm=$rust_version"
    PATH=$tools/rust/bin:$PATH
  else
    rustup target add $wasm
  fi
}

# The program must be of the same version as the crate.
need_wasm_bindgen() {
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' Cargo.lock)
  PATH=$tools/bindgen/bin:$PATH
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] && return
  say "Installing wasm-bindgen $version, which takes a few minutes once"
  # Its default features only give TLS to a test runner.
  CARGO_TARGET_DIR=$target/bindgen CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet wasm-bindgen-cli \
    --version "$version" --bin wasm-bindgen --no-default-features --debug --root "$tools/bindgen"
}

need_page_tools() {
  need_rust
  need trunk trunk=0.21
  need wasm-opt binaryen
  need_wasm_bindgen
}

need_node_packages() {
  need node nodejs=22
  [[ tests/node_modules/.package-lock.json -nt tests/package-lock.json ]] && return
  say "Installing the JavaScript development tools"
  (cd tests && npm ci --no-audit --no-fund --loglevel error)
}

# Sets CHROMIUM, or leaves it to Playwright's own download.
need_chromium() {
  need_node_packages
  if [[ -z ${CHROMIUM:-} ]] && ! has chromium && has apt-get && ((EUID == 0)) && grep -q '^ID=debian' /etc/os-release; then
    say "Installing Debian's Chromium"
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes chromium >/dev/null
  fi
  export CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v google-chrome || true)}
  if [[ -z $CHROMIUM ]]; then
    export PLAYWRIGHT_BROWSERS_PATH=$tools/playwright
    tests/node_modules/.bin/playwright-core install chromium
  fi
}

# Playwright drives a stock Firefox through WebDriver BiDi, which old versions lack parts of.
need_firefox() {
  [[ -n ${FIREFOX:-} ]] && return
  conda_install firefox 'firefox>=140'
  export FIREFOX=$tools/firefox/bin/firefox
}

need_linters() {
  conda_install linters ruff=0.16 mypy=2.3 shellcheck=0.11 actionlint=1.7
  PATH=$tools/linters/bin:$PATH
}

need_opentofu() {
  conda_install opentofu opentofu=1.11.5 terraform-provider-random=3.9.0
  export NODEQUAKE_TERRAFORM=$tools/opentofu/bin/tofu NODEQUAKE_PROVIDERS=$tools/opentofu/plugins
}

# GitHub's own parser of Markdown.
need_cmark_gfm() { need cmark-gfm cmark-gfm=0.29.0.gfm.8; }

build_page() {
  need_page_tools
  say "Building the page"
  # --offline keeps Trunk from downloading tools, but it also keeps cargo from downloading crates.
  cargo fetch --quiet --locked
  trunk build --release --offline
}
