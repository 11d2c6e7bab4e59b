//! A published module that users call instead of writing a resource.

use crate::plan::PublishedModule;

pub struct Module {
    /// Links and saved reports store it.
    pub id: &'static str,
    /// Takes the parts of a registry's address or a repository's, so a fork that keeps the name counts too.
    pub is_source: fn(&[&str]) -> bool,
    /// The source of a copy in the user's own files says nothing, so it is known by one of these sets of
    /// variables, which only the module has.
    pub copies: &'static [&'static [&'static str]],
    /// The variables that a remedy may name. Old releases lack some.
    pub inputs: &'static [&'static str],
}

impl Module {
    /// `source` is `None` for a local path, and `depth` counts the calls that lie outside this one.
    pub fn recognise(
        &self,
        source: Option<&str>,
        variables: &[String],
        depth: usize,
    ) -> Option<PublishedModule> {
        let has = |name: &&str| variables.iter().any(|variable| variable == name);
        let is_it = match source {
            Some(source) => {
                let address = source.split('?').next().unwrap_or_default().to_ascii_lowercase();
                let parts: Vec<&str> =
                    address.split(['/', ':']).map(|it| it.trim_end_matches(".git")).collect();
                (self.is_source)(&parts)
            }
            None => self.copies.iter().any(|telling| telling.iter().all(has)),
        };
        let inputs = || self.inputs.iter().copied().filter(has).map(Into::into).collect();
        is_it.then(|| PublishedModule { id: self.id.into(), depth, inputs: inputs() })
    }
}
