//! A resource in one line.

use cartwheel_nitro::spa::Resource;

use super::Archive;
use super::archive::emits;

fn words(name: Option<&str>) -> String {
    name.unwrap_or("unknown").replace('_', " ")
}

/// Its shape and draw type, as in `disc, billboard`.
pub(super) fn in_brief(resource: &Resource) -> String {
    format!(
        "{}, {}",
        words(resource.options.shape.name()),
        words(resource.options.draw_type.name())
    )
}

impl Archive {
    /// One line about each resource.
    pub fn descriptions(&self) -> Vec<String> {
        let resources = self.spa.resources.iter().zip(self.spa.undefined_conditions());
        let lines = resources.map(|(resource, faults)| match &faults[..] {
            [] if !emits(resource) => "emits nothing".to_owned(),
            [] => describe(resource),
            _ => format!("has no defined result: {}", faults.join("; ")),
        });
        lines.collect()
    }
}

fn describe(resource: &Resource) -> String {
    let rate = (resource.rate.to_f64() * 100.0).round() / 100.0;
    let interval = u16::from(resource.interval.max(1));
    let pace = if interval == 1 { "a tick".to_owned() } else { format!("every {interval} ticks") };
    let mut parts = vec![in_brief(resource)];
    parts.push(match resource.emitter_life {
        0 => format!("{rate} {pace} without end"),
        life if life <= interval => format!("one burst of {rate}"),
        life => format!("{rate} {pace} for {life} ticks"),
    });
    parts.extend((resource.delay > 0).then(|| format!("delay {}", resource.delay)));
    parts.push(format!("life {}", resource.particle_life));
    parts.push(match resource.texture_sequence {
        Some(sequence) => format!("textures {:?}", sequence.frames.textures()),
        None => format!("texture {}", resource.texture),
    });
    let features = [
        (resource.scale_curve.is_some(), "scale curve"),
        (resource.color_curve.is_some(), "colour curve"),
        (resource.alpha_curve.is_some(), "alpha curve"),
        (resource.gravity.is_some(), "gravity"),
        (resource.jitter.is_some(), "jitter"),
        (resource.magnet.is_some(), "magnet"),
        (resource.orbit.is_some(), "orbit"),
        (resource.plane.is_some(), "plane"),
        (resource.converge.is_some(), "converge"),
        (resource.child.is_some(), "children"),
    ];
    let features: Vec<_> =
        features.into_iter().filter_map(|(has, name)| has.then_some(name)).collect();
    parts.extend((!features.is_empty()).then(|| features.join(", ")));
    parts.join("; ")
}
