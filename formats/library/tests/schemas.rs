//! `docs/schemas` holds the schemas that the types generate.

use std::fs;
use std::path::Path;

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
