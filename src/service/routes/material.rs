//! How a request names a material.

use std::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

/// A material's name, in any letter case, or its number.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub(super) enum MaterialRef {
    Number(u8),
    #[schema(example = "titan")]
    Name(String),
}

/// The derived reader would word an error for the variant that does not fit, in every cycle of a batch.
impl<'de> Deserialize<'de> for MaterialRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl Visitor<'_> for Either {
            type Value = MaterialRef;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a material's name or its number")
            }

            fn visit_u64<E: Error>(self, number: u64) -> Result<MaterialRef, E> {
                number
                    .try_into()
                    .map(MaterialRef::Number)
                    .map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
            }

            fn visit_str<E: Error>(self, name: &str) -> Result<MaterialRef, E> {
                Ok(MaterialRef::Name(name.into()))
            }
        }

        deserializer.deserialize_any(Either)
    }
}
