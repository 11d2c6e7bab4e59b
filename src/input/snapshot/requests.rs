//! Reads quantities, and sums a pod's requests as the scheduler does.

use super::SnapshotError;
use super::wire::{PodSpec, Quantities};
use crate::snapshot::amounts::{add, raise};
use crate::snapshot::{Amounts, CPU, MEMORY, PODS};

const BINARY_SUFFIXES: &[&str] = &["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL_SUFFIXES: &[(&str, i32)] =
    &[("n", -9), ("u", -6), ("m", -3), ("k", 3), ("M", 6), ("G", 9), ("T", 12), ("P", 15), ("E", 18)];

pub fn amounts(quantities: &Quantities) -> Result<Amounts, SnapshotError> {
    let mut amounts = Amounts::new();
    for (resource, quantity) in &quantities.0 {
        let power_of_ten = if resource == CPU { 3 } else { 0 };
        let amount = parse(&quantity.0, power_of_ten).ok_or(SnapshotError::Broken)?;
        amounts.insert(resource.to_string(), amount);
    }
    Ok(amounts)
}

/// The quantity times a power of ten, rounded up as Kubernetes rounds it.
fn parse(quantity: &str, mut power_of_ten: i32) -> Option<u64> {
    let mut digits = quantity;
    let mut factor = 1.0;
    if let Some(position) = BINARY_SUFFIXES.iter().position(|suffix| quantity.ends_with(suffix)) {
        digits = &quantity[..quantity.len() - 2];
        factor = 1024_f64.powi(position as i32 + 1);
    } else if let Some((_, power)) = DECIMAL_SUFFIXES.iter().find(|(suffix, _)| quantity.ends_with(suffix)) {
        digits = &quantity[..quantity.len() - 1];
        power_of_ten += power;
    }
    let amount = digits.parse::<f64>().ok()? * factor * 10_f64.powi(power_of_ten);
    // Without the margin, 0.07 times 1000 would be rounded up to 71.
    (amount.is_finite() && amount >= 0.0).then(|| (amount - 1e-6).ceil() as u64)
}

pub fn of_pod(spec: &PodSpec) -> Result<Amounts, SnapshotError> {
    // An init container runs alone, except for the sidecars that are listed before it.
    let mut sidecars = Amounts::new();
    let mut peak = Amounts::new();
    for container in &spec.init_containers {
        let mut with_sidecars = amounts(&container.resources.requests)?;
        add(&mut with_sidecars, &sidecars);
        raise(&mut peak, &with_sidecars);
        if container.restart_policy == "Always" {
            sidecars = with_sidecars;
        }
    }
    let mut total = sidecars;
    for container in &spec.containers {
        add(&mut total, &amounts(&container.resources.requests)?);
    }
    raise(&mut total, &peak);
    for (resource, amount) in amounts(&spec.resources.requests)? {
        if resource == CPU || resource == MEMORY {
            total.insert(resource, amount);
        }
    }
    add(&mut total, &amounts(&spec.overhead)?);
    total.retain(|_, amount| *amount > 0);
    total.insert(PODS.into(), 1);
    Ok(total)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn quantities_are_read_in_every_notation() {
        let cpus = ["2", "0.07", "250m", "1500u", "1e-1"].map(|text| parse(text, 3));
        assert_eq!(cpus, [2000, 70, 250, 2, 100].map(Some));
        let bytes = ["1Ki", "1.5Gi", "129M", "129e6", "1288490188800m"].map(|text| parse(text, 0));
        assert_eq!(bytes, [1024, 1_610_612_736, 129_000_000, 129_000_000, 1_288_490_189].map(Some));
        assert_eq!(["", "Gi", "-1", "lots", "inf"].map(|text| parse(text, 0)), [None; 5]);
    }
}
