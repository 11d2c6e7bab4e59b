//! Passes a view from the worker to the viewer as bytes, for `#[serde(with = "compact")]`.
//!
//! JavaScript never reads a view, and the code that would turn one into objects and back is large.
//! The bytes name no field, so no part of a view may skip one.

use js_sys::Uint8Array;
use serde::de::{self, DeserializeOwned};
use serde::{Deserializer, Serialize, Serializer, ser};
use serde_wasm_bindgen::preserve;

pub fn serialize<T: Serialize, S: Serializer>(view: &T, serializer: S) -> Result<S::Ok, S::Error> {
    let bytes = postcard::to_allocvec(view).map_err(ser::Error::custom)?;
    preserve::serialize(&Uint8Array::from(bytes.as_slice()), serializer)
}

pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let bytes: Uint8Array = preserve::deserialize(deserializer)?;
    postcard::from_bytes(&bytes.to_vec()).map_err(de::Error::custom)
}
