//! Turns any error into one that JavaScript catches, with words for the user.

use miette::Diagnostic;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::{JsError, JsValue};

pub type Result<T = ()> = std::result::Result<T, Fault>;

/// What went wrong.
#[derive(Debug)]
pub struct Fault(pub String);

impl Fault {
    pub fn new(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// Its help is left out, since that speaks of the command line.
impl<E: Diagnostic> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        JsError::new(&fault.0).into()
    }
}

pub fn to_js<T: Tsify + Serialize>(value: &T) -> Result<Ts<T>> {
    Ts::from_rust(value).map_err(Fault::new)
}

pub fn from_js<T: Tsify<JsType: Clone> + DeserializeOwned>(value: &Ts<T>) -> Result<T> {
    value.to_rust().map_err(Fault::new)
}
