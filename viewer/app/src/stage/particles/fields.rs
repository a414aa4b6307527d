//! An editor for every field of a resource, made from the document's schema.

use std::sync::LazyLock;

use cartwheel_core::widen5;
use cartwheel_nitro::spa::Resource;
use egui::{CollapsingHeader, ComboBox, DragValue, Label, Response, Ui};
use serde_json::{Value, json};

const NAME_WIDTH: f32 = 104.0;
/// A drag of one point changes a decimal by this part of itself, but by no less than the least.
const DRAG_PART: f64 = 0.01;
const LEAST_DRAG: f64 = 0.002;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Resource).to_value());

/// Shows the editor. Gives the resource as the user has just changed it, or why it cannot be so.
pub(super) fn edit(ui: &mut Ui, resource: &Resource) -> Option<Result<Resource, String>> {
    let mut value = serde_json::to_value(resource).ok()?;
    fields(ui, &SCHEMA, &mut value)
        .then(|| serde_json::from_value(value).map_err(|error| error.to_string()))
}

/// The name of the type that a schema refers to, if it does, and that type's own schema.
fn resolved(schema: &Value) -> (&str, &Value) {
    let name = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next());
    name.map_or(("", schema), |name| (name, &SCHEMA["$defs"][name]))
}

/// What a block starts as. All zeros would hide the particles, or change nothing.
fn starter(block: &str) -> Value {
    match block {
        "scale_curve" => {
            json!({ "start": 0.25, "middle": 1, "end": 0, "phase_in": 64, "phase_out": 160 })
        }
        "color_curve" => {
            json!({ "start": [31, 31, 31], "end": [31, 0, 0], "phase_in": 16, "phase_peak": 96, "phase_out": 224, "options": { "blend": true } })
        }
        "alpha_curve" => {
            json!({ "levels": { "start": 0, "middle": 31, "end": 0 }, "phase_in": 32, "phase_out": 160 })
        }
        "texture_sequence" => json!({ "frames": { "textures": [0] }, "step": 64 }),
        "child" => {
            json!({ "life": 15, "count": 1, "interval": 4, "size_ratio": 32, "options": { "scale_fade": true, "alpha_fade": true } })
        }
        "gravity" => json!({ "acceleration": [0, -0.002, 0] }),
        "jitter" => json!({ "magnitude": [0.01, 0.01, 0.01], "interval": 4 }),
        "magnet" => json!({ "force": 0.01 }),
        "orbit" => json!({ "turn": 512, "axis": "y" }),
        "plane" => json!({ "height": -1, "bounce": 0.5, "mode": "bounce" }),
        "converge" => json!({ "ratio": 0.05 }),
        _ => json!({}),
    }
}

fn fields(ui: &mut Ui, schema: &Value, object: &mut Value) -> bool {
    let mut has_changed = false;
    for (name, property) in
        schema["properties"].as_object().into_iter().flatten().filter(|it| it.0 != "layout")
    {
        let mut value = object.get(name).unwrap_or(&property["default"]).clone();
        if ui.push_id(name, |ui| field(ui, name, property, &mut value)).inner {
            (object[name], has_changed) = (value, true);
        }
    }
    has_changed
}

fn field(ui: &mut Ui, name: &str, property: &Value, value: &mut Value) -> bool {
    let (title, help) =
        (name.replace('_', " "), property["description"].as_str().unwrap_or_default());
    let explained =
        |response: Response| if help.is_empty() { response } else { response.on_hover_text(help) };
    if property["anyOf"][1]["type"] == "null" {
        let mut is_present = !value.is_null();
        if explained(ui.checkbox(&mut is_present, title)).changed() {
            *value = if is_present { starter(name) } else { Value::Null };
            return true;
        }
        return is_present
            && ui.indent(name, |ui| fields(ui, resolved(&property["anyOf"][0]).1, value)).inner;
    }
    let (kind, schema) = resolved(property);
    match value {
        Value::Null => false,
        Value::Bool(flag) => explained(ui.checkbox(flag, title)).changed(),
        Value::Object(_) => CollapsingHeader::new(title)
            .show(ui, |ui| fields(ui, schema, value))
            .body_returned
            .unwrap_or(false),
        _ => {
            let row = ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                let start = ui.cursor().left();
                let label = explained(ui.add(Label::new(title).selectable(false)));
                ui.add_space((start + NAME_WIDTH - ui.cursor().left()).max(0.0));
                input(ui, (kind, schema), value, label.id)
            });
            row.inner
        }
    }
}

fn input(ui: &mut Ui, (kind, schema): (&str, &Value), value: &mut Value, label: egui::Id) -> bool {
    if let Some(names) = schema["anyOf"][0]["enum"].as_array() {
        let (before, text) = (value.clone(), |it: &Value| {
            it.as_str().map_or(it.to_string(), |it| it.replace('_', " "))
        });
        let choice =
            ComboBox::from_id_salt("choice").selected_text(text(value)).show_ui(ui, |ui| {
                names
                    .iter()
                    .for_each(|name| drop(ui.selectable_value(value, name.clone(), text(name))));
            });
        choice.response.labelled_by(label);
        return *value != before;
    }
    match value {
        Value::Array(levels) if kind == "Rgb555" => {
            let mut color = [0, 1, 2]
                .map(|at| widen5(levels.get(at).and_then(Value::as_u64).unwrap_or(0) as u8));
            let has_changed = ui.color_edit_button_srgb(&mut color).labelled_by(label).changed();
            *value = json!(color.map(|level| level >> 3));
            ui.weak(value.to_string());
            has_changed
        }
        Value::Array(items) => {
            let mut has_changed = false;
            for item in items.iter_mut() {
                has_changed |= input(ui, resolved(&schema["items"]), item, label);
            }
            if schema["maxItems"].is_null() {
                let count = items.len();
                if ui.small_button("+").clicked() {
                    items.push(json!(0));
                }
                if count > 1 && ui.small_button("−").clicked() {
                    items.pop();
                }
                has_changed |= items.len() != count;
            }
            has_changed
        }
        _ => number(ui, schema, value).labelled_by(label).changed(),
    }
}

fn number(ui: &mut Ui, schema: &Value, value: &mut Value) -> Response {
    let (mut number, is_whole) = (value.as_f64().unwrap_or(0.0), schema["type"] != "number");
    let range = schema["minimum"].as_f64().unwrap_or(0.0)
        ..=schema["maximum"].as_f64().unwrap_or(u32::MAX.into());
    let speed = (number.abs() * DRAG_PART).max(if is_whole { 0.2 } else { LEAST_DRAG });
    let input = DragValue::new(&mut number).range(range).speed(speed).max_decimals(if is_whole {
        0
    } else {
        4
    });
    let response = ui.add(input.update_while_editing(false));
    if response.changed() {
        *value = if is_whole { json!(number.round() as i64) } else { json!(number) };
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_starts_as_something_with_a_defined_result() {
        let properties = SCHEMA["properties"].as_object().unwrap();
        let blocks: Vec<_> =
            properties.iter().filter(|it| it.1["anyOf"][1]["type"] == "null").collect();
        assert_eq!(blocks.len(), 11);
        let mut value = serde_json::to_value(Resource {
            particle_life: 30,
            interval: 1,
            ..Resource::default()
        })
        .unwrap();
        blocks.iter().for_each(|(name, _)| value[name] = starter(name));
        let resources = vec![serde_json::from_value(value).unwrap()];
        let spa = cartwheel_nitro::spa::Spa {
            resources,
            textures: vec![Default::default()],
            ..Default::default()
        };
        let faults: Vec<_> = spa.undefined_conditions().into_iter().flatten().collect();
        assert!(faults.iter().all(|fault| fault.contains("texture")), "{faults:?}");
    }
}
