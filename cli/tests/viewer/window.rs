//! The real window, under an X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use cartwheel_core::{Picture, Warnings};
use cartwheel_mkds::nkm::Nkm;

use crate::desk::{DEMO, wait_until, with_a_course};
use crate::pictures::{are_alike, read, screenshot};
use crate::support::Scratch;

/// A process that does not outlive its test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

struct Window {
    viewer: Running,
    display: String,
    _server: Running,
}

impl Window {
    fn open(viewer: &mut Command) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                "1000x600x24",
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Running(server.spawn().expect("Xvfb is installed"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        viewer
            .args(["--size", "1000x600"])
            .env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", "1");
        let viewer = Running(viewer.env_remove("WAYLAND_DISPLAY").spawn().unwrap());
        let window = Self { viewer, display, _server: server };
        // The title gains the input's name once that is open. No window manager gives it the keys.
        wait_until("it opened", || {
            window.tool("xdotool", "search --name .-.Cartwheel windowfocus --sync").status.success()
        });
        window.tool("xdotool", "mousemove 999 599");
        window
    }

    fn tool(&self, name: &str, arguments: &str) -> std::process::Output {
        Command::new(name)
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap()
    }

    /// Presses each key once the last has shown, however slow the machine is.
    fn press(&self, keys: &str) {
        let mut last = self.picture();
        for key in keys.split(' ') {
            let before = last.clone();
            self.tool("xdotool", &format!("key {key}"));
            wait_until(&format!("{key} showed"), || {
                let previous = std::mem::replace(&mut last, self.picture());
                last != before && last == previous
            });
        }
    }

    fn picture(&self) -> Picture {
        read(&self.tool("import", "-silent -window root png24:-").stdout)
    }

    fn wait_for(&self, what: &str, file: &[u8]) {
        let expected = read(file);
        wait_until(what, || are_alike(&self.picture(), &expected));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn keys_pressed_in_the_window_give_the_picture_that_flags_do() {
    let scratch = Scratch::holding("notes.txt", b"");
    let shot = |flags: &str| screenshot(&scratch, &format!("--size 1000x600 --asset {flags}"));
    let mut window =
        Window::open(scratch.command("view --asset demo.carc --time 0").arg(DEMO.join("library")));
    window.wait_for("the panels showed", &shot("demo.carc --time 0 --panels"));
    window.press("h 2 x Right Right Right");
    window.wait_for(
        "the keys took effect",
        &shot("demo.carc --time 0.05 --overlay checkpoints --wireframe"),
    );
    window.press("h slash e l 0 1 Return h c");
    window.wait_for("the search led to the level", &shot("LEVEL01.BIN --fly"));
    window.tool("xdotool", "key ctrl+q");
    wait_until("it ended", || window.viewer.0.try_wait().unwrap().is_some());
    assert!(window.viewer.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_sleeping_window_wakes_for_a_saved_source() {
    let scratch = with_a_course();
    let window = Window::open(&mut scratch.command("track --overlay checkpoints"));
    let shot = |input: &str| {
        scratch.run(
            &format!("view {input} --overlay checkpoints --size 1000x600 --screenshot shot.png"),
            0,
        );
        scratch.read("shot.png")
    };
    scratch.run("convert track -o before", 0);
    window.tool("xdotool", "key h");
    let before = shot("before");
    window.wait_for("the course showed", &before);

    let mut map = Nkm::read(&scratch.read("track/course_map.nkm"), &mut Warnings::new()).unwrap();
    map.checkpoints.truncate(3);
    scratch.write("track/course_map.nkm", &map.write().unwrap());
    scratch.run("convert track -o after", 0);
    let after = shot("after");
    assert!(!are_alike(&read(&before), &read(&after)));
    window.wait_for("the edit showed", &after);
}
