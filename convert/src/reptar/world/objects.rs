//! What a level's placements become: objects, doors, triggers and the player.

use cartwheel_core::Warnings;
use cartwheel_library::level::{Door, LevelDocument, LevelObject, PlayerStart, Trigger};
use cartwheel_reptar::placement::{ObjectFlags, PlacedSound};
use cartwheel_reptar::stage::{
    Behaviour, Instance, Origin, Shared, Stage, hierarchy_of, player_character, player_hierarchy,
};
use cartwheel_reptar::template::{DrawRoutine, ObjectClass, Template, TemplateFlags};

use super::level::Sources;

/// Enters the objects in the document, and returns the looping sounds that the game adds.
pub(super) fn describe(
    sources: &mut Sources,
    document: &mut LevelDocument,
    warnings: &mut Warnings,
) -> Vec<PlacedSound> {
    let level = sources.number;
    let mut boxes = sources.models.0.iter().map(|(&id, model)| (id, model.boxes.clone())).collect();
    let shared = Shared { templates: &mut sources.templates, boxes: &mut boxes };
    let stage = Stage::load(level, &sources.rooms, &sources.placements, shared, warnings);
    for (index, instance) in stage.instances.iter().enumerate() {
        let Some(template) = sources.templates.get(instance.object.template) else { continue };
        let is_player = stage.player == Some(index);
        let mut described = describe_object(sources, instance, template, is_player, warnings);
        let object = document.objects.len();

        let (moves, leads_to_level) =
            (described.behaviour.is_door(), instance.destination(template));
        let cinematic = Some(instance.object.cinematic).filter(|&it| it != 0 && instance.keeps_use);
        let is_door = moves || leads_to_level.is_some() || cinematic.is_some();
        if is_door {
            document.doors.push(Door { object, moves, leads_to_level, cinematic });
        }
        if instance.is_trigger(level, template) {
            let speech_line = Some(instance.object.speech_line).filter(|&line| line != 0);
            let radius = instance.trigger_radius(level, template);
            document.triggers.push(Trigger { object, radius, speech_line });
        }
        if is_player {
            document.player = Some(PlayerStart {
                character: player_character(level),
                object: Some(object),
                position: described.position,
                heading: described.orientation.heading(),
            });
        }
        let kind = match instance.origin {
            Origin::Blocker => "blocker",
            _ if is_player => "player",
            _ if is_door => "door",
            _ => template.class.name().unwrap_or("prop"),
        };
        described.node = format!("{kind}_{object:03}");
        document.objects.push(described);
    }
    stage.sounds.into_iter().map(|added| added.sound).collect()
}

fn describe_object(
    sources: &Sources,
    instance: &Instance,
    template: &Template,
    is_player: bool,
    warnings: &mut Warnings,
) -> LevelObject {
    let Instance { placement, room, ref object, .. } = *instance;
    let behaviour = Behaviour::of(template, object);
    let mut position = object.position;
    let model = Some(template.shape).filter(|_| !template.is_jointed());
    let hierarchy = template.is_jointed().then(|| match is_player {
        true => player_hierarchy(sources.number),
        false => hierarchy_of(sources.number, template.shape),
    });
    let mut lacks = |what: &str, number| {
        warnings.push(format!("{what} {number} is placed, but this level lacks it"));
        false
    };
    let has_shape = match hierarchy.map(|number| (number, sources.hierarchies.get(number))) {
        Some((number, None)) => lacks("hierarchy", number),
        Some((_, Some(hierarchy))) => {
            let settles = !template.flags.contains(TemplateFlags::FIRST_OPTION);
            if let Some(floor) = sources.collision.floor_under(position).filter(|_| settles) {
                position[1] = floor.saturating_add(hierarchy.feet());
            }
            true
        }
        None if (template.class, template.draw) == (ObjectClass::Prop, DrawRoutine::None) => false,
        None => match sources.models.0.get(&template.shape) {
            Some(model) => !model.is_fallback,
            None => lacks("model", template.shape),
        },
    };
    let awaits_rules =
        matches!(behaviour, Behaviour::Collectible { copies: 2.., is_scattered: false, .. });
    LevelObject {
        node: String::new(),
        placement,
        template: object.template,
        id: Some(object.id).filter(|&id| id != 0),
        position,
        orientation: object.orientation,
        room,
        model,
        hierarchy,
        is_drawn: has_shape && !awaits_rules && instance.origin != Origin::Blocker,
        can_be_carried: object.flags.contains(ObjectFlags::CAN_BE_CARRIED),
        behaviour,
    }
}
