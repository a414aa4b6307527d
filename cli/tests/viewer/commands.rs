//! `view` and `gallery` on the command line.

use crate::desk::{DEMO, with_a_course, with_copy_of};
use crate::pictures::read;

#[test]
fn a_dump_is_drawn_through_the_cache_at_the_size_asked_for() {
    let scratch = with_a_course();
    let (out, errors) = scratch.run("view track --screenshot new/a.png --size 123x77", 0);
    assert!(
        out.contains("Drew track/course in") && errors.contains("Using the cache"),
        "{out}{errors}"
    );
    let picture = read(&scratch.read("new/a.png"));
    assert_eq!((picture.width(), picture.height()), (123, 77));
    // A path by itself means `view`.
    scratch.run("track --screenshot b.png --size 123x77", 0);
    assert_eq!(scratch.read("b.png"), scratch.read("new/a.png"));
}

#[test]
fn a_level_shows_without_the_parts_that_were_left_out_but_not_without_one_that_is_lost() {
    let scratch = with_a_course();
    let mut convert = scratch.command("convert --include DB01 -o hub");
    assert!(convert.arg(DEMO.join("demo.cue")).output().unwrap().status.success());
    assert!(!scratch.path("hub/DATA/DB00/TEMPLATE.BIN.json").exists());
    let view = "view hub --overlay collision,posts --size 64 --screenshot a.png";
    assert!(scratch.run(view, 0).0.contains("Drew DATA/DB01/LEVEL01.BIN"));
    std::fs::remove_file(scratch.path("hub/DATA/DB01/DB01LP.BIN.json")).unwrap();
    assert!(scratch.run(view, 1).1.contains("DB01LP.BIN.json"));
}

#[test]
fn what_cannot_be_drawn_is_named_with_the_way_out() {
    let scratch = with_a_course();
    scratch.write("track/cut.nkm", &scratch.read("track/course_map.nkm")[..200]);
    for (arguments, status, complaint) in [
        ("view gone.nds --screenshot a.png", 2, "cannot read gone.nds"),
        ("gone.nds", 2, "cannot read gone.nds"),
        ("veiw", 2, "similar subcommand"),
        ("view track --screenshot a.jpg", 2, "must end in .png"),
        ("view track --screenshot a.png --asset nothing", 2, "no asset is called \"nothing\""),
        ("view track --screenshot a.png --overlay posts", 2, "it has: Collision, Checkpoints"),
        ("view track --screenshot a.png --clip run", 2, "there is no clip \"run\""),
        ("view track --screenshot a.png --time=-1", 2, "expected seconds"),
        ("view track --screenshot a.png --size 60000x60000", 2, "limit"),
        ("view track --screenshot a.png --asset cut.nkm", 1, "failed: cut.nkm: malformed"),
        ("view notes.txt --screenshot a.png", 1, "in no format that Cartwheel reads"),
        ("gallery track", 2, "make one with `cartwheel convert track -o out`"),
    ] {
        let (_, errors) = scratch.run(arguments, status);
        assert!(
            errors.contains(complaint) && !scratch.path("a.png").exists(),
            "{arguments}: {errors}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_message_names_the_screenshot_and_the_gallery() {
    let mut command = with_a_course().command("view");
    command
        .current_dir(&*DEMO)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET");
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        errors.contains("no display")
            && errors.contains("--screenshot")
            && errors.contains("cartwheel gallery"),
        "{errors}"
    );
}

#[test]
fn the_demo_ends_with_a_gallery_whose_effects_move() {
    let page = std::fs::read_to_string(DEMO.join("library/index.html")).unwrap();
    assert!(page.contains("<audio") && !page.contains("http") && !page.contains("id=\"failed\""));
    let card = page.lines().find(|line| line.contains("RaceEffect.spa #0<")).unwrap();
    let picture = card.split("<img src=\"").nth(1).unwrap().split('"').next().unwrap();
    let file =
        std::io::BufReader::new(std::fs::File::open(DEMO.join("library").join(picture)).unwrap());
    assert!(
        png::Decoder::new(file).read_info().unwrap().info().animation_control.unwrap().num_frames
            > 10
    );
}

#[test]
fn a_gallery_is_the_same_each_time_tells_failures_and_keeps_a_foreign_page() {
    let scratch = with_copy_of("KartModelSub.carc/character/sprocket/P_SP.nsbmd");
    scratch.write("cut.nsbmd", &scratch.read("P_SP.nsbmd")[..300]);
    scratch.run("convert P_SP.nsbmd cut.nsbmd -o out", 1);
    scratch.write("out/index.html", b"mine");
    assert!(
        scratch.run("gallery out", 0).1.contains("kept: index.html")
            && scratch.read("out/index.html") == b"mine"
    );
    scratch.run("gallery out --force --jobs 1", 0);
    let page = String::from_utf8(scratch.read("out/index.html")).unwrap();
    assert!(page.contains("<h3>cut.nsbmd</h3><p class=\"note fault\">malformed"), "{page}");
    scratch.run("convert P_SP.nsbmd cut.nsbmd -o out", 1);
    scratch.run("gallery out/manifest.json --jobs 3", 0);
    assert_eq!(scratch.read("out/index.html"), page.as_bytes());

    scratch.write("out/P_SP.nsbmd.glb", b"glTF");
    assert!(scratch.run("gallery out", 1).1.contains("failed: P_SP.nsbmd: P_SP.nsbmd.glb: "));
    assert_eq!(std::fs::read_dir(scratch.path("out/_gallery")).map_or(0, Iterator::count), 0);
}
