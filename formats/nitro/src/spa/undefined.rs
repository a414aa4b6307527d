//! What loads, but has no defined result on the console.

use cartwheel_core::Warnings;

use super::{DrawType, OrbitAxis, Resource, Shape, Spa, TextureFormat, TurnAxis};

impl Spa {
    /// For each resource, why it cannot be simulated. The list of a sound one is empty.
    pub fn undefined_conditions(&self) -> Vec<Vec<String>> {
        self.conditions(&self.texture_faults())
    }

    pub(super) fn warn_of_undefined(&self, warnings: &mut Warnings) {
        let faults = self.texture_faults();
        for (index, fault) in faults.iter().enumerate() {
            warnings.extend(fault.iter().map(|fault| format!("texture {index}: {fault}")));
        }
        for (index, conditions) in self.conditions(&faults).iter().enumerate() {
            let warning =
                |condition| format!("resource {index} has no defined result: {condition}");
            warnings.extend(conditions.iter().map(warning));
        }
    }

    fn conditions(&self, faults: &[Option<String>]) -> Vec<Vec<String>> {
        self.resources.iter().map(|resource| conditions(resource, faults)).collect()
    }

    fn texture_faults(&self) -> Vec<Option<String>> {
        let fault = |index: usize| {
            let mut warnings = Warnings::new();
            match self.picture(index, &mut warnings) {
                _ if self.textures[index].format == TextureFormat::None => None,
                Ok(_) => warnings.into_vec().pop(),
                Err(error) => Some(error.message().to_owned()),
            }
        };
        (0..self.textures.len()).map(fault).collect()
    }
}

fn conditions(resource: &Resource, texture_faults: &[Option<String>]) -> Vec<String> {
    let mut found = Vec::new();
    let options = resource.options;
    if let Shape::Other(shape) = options.shape {
        found.push(format!("there is no shape {}", shape.get()));
    }
    let child =
        resource.child.map(|child| ("child's ", child.options.draw_type, child.options.turn_axis));
    for (whose, draw_type, axis) in
        [("", options.draw_type, options.turn_axis)].into_iter().chain(child)
    {
        if let (DrawType::Polygon | DrawType::AimedPolygon, TurnAxis::Other(axis)) =
            (draw_type, axis)
        {
            found.push(format!("the {whose}turn axis is {}, not 0 or 1", axis.get()));
        }
    }
    if let Some(OrbitAxis::Other(axis)) = resource.orbit.map(|orbit| orbit.axis) {
        found.push(format!("there is no orbit axis {}", axis.get()));
    }
    let frames = resource.texture_sequence.map(|sequence| sequence.frames);
    if let Some(frames) =
        frames.filter(|frames| usize::from(frames.count()) > frames.textures().len())
    {
        found.push(format!("the texture sequence has {} frames, not 8 or fewer", frames.count()));
    }
    let mut used = frames.map_or(vec![resource.texture], |frames| frames.textures().to_vec());
    used.extend(resource.child.map(|child| child.texture));
    used.sort_unstable();
    used.dedup();
    for index in used {
        match texture_faults.get(usize::from(index)) {
            None => found
                .push(format!("it uses texture {index}, but there are {}", texture_faults.len())),
            Some(Some(fault)) => found.push(format!("in texture {index}, {fault}")),
            Some(None) => {}
        }
    }
    found
}
