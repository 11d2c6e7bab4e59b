//! Text plans, the logs and comments around them, and cluster snapshots.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    nodequake_fuzz::read_and_save(bytes);
    nodequake_fuzz::play(bytes);
});
