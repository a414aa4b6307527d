//! `docs/schemas` holds the schemas that the types generate.

use std::fs;
use std::path::Path;

use serde_json::Value;

#[test]
fn the_published_schemas_match_the_types() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/schemas");
    let schemas = cartwheel_library::schemas();
    for (kind, schema) in &schemas {
        let file = folder.join(format!("{kind}.schema.json"));
        if std::env::var_os("CARTWHEEL_UPDATE_SCHEMAS").is_some() {
            fs::write(&file, format!("{:#}\n", schema.as_value())).unwrap();
        }
        let published = fs::read(&file).ok().and_then(|text| serde_json::from_slice(&text).ok());
        assert!(
            published.as_ref() == Some(schema),
            "the schema of {kind} is stale: run this test with CARTWHEEL_UPDATE_SCHEMAS=1"
        );
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), schemas.len(), "a schema has no type");
}

/// Whether any object in a schema takes fields that it does not name.
fn is_lenient(schema: &Value) -> bool {
    let refuses = |keyword| schema[keyword] == false;
    match schema {
        Value::Array(items) => items.iter().any(is_lenient),
        Value::Object(fields) => {
            let is_open = !refuses("additionalProperties") && !refuses("unevaluatedProperties");
            fields.contains_key("properties") && is_open || fields.values().any(is_lenient)
        }
        _ => false,
    }
}

#[test]
fn a_misspelt_field_passes_only_in_the_two_listings_that_nobody_edits() {
    let schemas = cartwheel_library::schemas().into_iter();
    let lenient: Vec<_> = schemas.filter(|it| is_lenient(it.1.as_value())).map(|it| it.0).collect();
    assert_eq!(lenient, ["sdat", "manifest"]);
}
