//! From the keyboard and any gamepads to a tick's controls.

use egui::{InputState, Key};

use super::{Binding, Buttons, Controls};

/// How far a stick may rest from its centre.
const DEAD_ZONE: f32 = 0.15;

#[derive(Default)]
pub(super) struct Input {
    gamepads: gamepads::Gamepads,
    held: Controls,
    /// What has gone down since the last tick, so that a tap between two ticks is not lost.
    tapped: Buttons,
    /// What was down as a menu closed, which the game must not see until it is let go.
    stale: Buttons,
    on_gamepad: Buttons,
    pub(super) pressed_on_gamepad: Buttons,
}

impl Input {
    /// Input that also listens to gamepads.
    pub(super) fn with_gamepads() -> Self {
        Self { gamepads: gamepads::Gamepads::open(), ..Self::default() }
    }

    /// Takes one frame's input.
    pub(super) fn poll(&mut self, keyboard: &InputState, bindings: &[Binding]) {
        let of_keys = |test: &dyn Fn(Key) -> bool| -> Buttons {
            let bound = bindings.iter().filter(|binding| binding.keys.iter().copied().any(test));
            bound.map(|binding| binding.buttons).collect()
        };
        let (buttons, axes) = self.gamepads.poll();
        self.pressed_on_gamepad = buttons - self.on_gamepad;
        self.on_gamepad = buttons;
        self.held = Controls {
            buttons: buttons | of_keys(&|it| keyboard.key_down(it)),
            stick: stick(axes),
        };
        self.tapped |= self.pressed_on_gamepad | of_keys(&|it| is_struck(keyboard, it));
        self.stale &= self.held.buttons;
    }

    /// The controls of the next tick.
    pub(super) fn take(&mut self) -> Controls {
        let buttons = (self.held.buttons | std::mem::take(&mut self.tapped)) - self.stale;
        Controls { buttons, ..self.held }
    }

    /// Keeps from the game what was pressed for a menu.
    pub(super) fn swallow(&mut self) {
        self.stale |= std::mem::take(&mut self.tapped) & self.held.buttons;
    }
}

/// Whether a key went down in this frame. egui also counts its repeats.
pub(super) fn is_struck(keyboard: &InputState, wanted: Key) -> bool {
    keyboard.events.iter().any(|event| {
        matches!(*event, egui::Event::Key { key, pressed: true, repeat: false, .. } if key == wanted)
    })
}

fn stick(axes: [f32; 2]) -> [i8; 2] {
    let is_resting = axes[0].hypot(axes[1]) < DEAD_ZONE;
    axes.map(|axis| if is_resting { 0 } else { (axis.clamp(-1.0, 1.0) * 127.0).round() as i8 })
}

#[cfg(any(feature = "devices", not(target_os = "linux")))]
mod gamepads {
    use gilrs::{Axis, Button, Gilrs};

    use super::Buttons;

    const BUTTONS: [(Button, Buttons); 14] = [
        (Button::DPadUp, Buttons::UP),
        (Button::DPadDown, Buttons::DOWN),
        (Button::DPadLeft, Buttons::LEFT),
        (Button::DPadRight, Buttons::RIGHT),
        (Button::South, Buttons::SOUTH),
        (Button::East, Buttons::EAST),
        (Button::West, Buttons::WEST),
        (Button::North, Buttons::NORTH),
        (Button::LeftTrigger, Buttons::L1),
        (Button::RightTrigger, Buttons::R1),
        (Button::LeftTrigger2, Buttons::L2),
        (Button::RightTrigger2, Buttons::R2),
        (Button::Start, Buttons::START),
        (Button::Select, Buttons::SELECT),
    ];

    #[derive(Default)]
    pub(super) struct Gamepads(Option<Gilrs>);

    impl Gamepads {
        pub(super) fn open() -> Self {
            Self(Gilrs::new().ok())
        }

        /// The buttons and the left stick of all that are plugged in, as one.
        pub(super) fn poll(&mut self) -> (Buttons, [f32; 2]) {
            let (mut buttons, mut axes) = (Buttons::empty(), [0.0; 2]);
            let Some(gilrs) = &mut self.0 else { return (buttons, axes) };
            while gilrs.next_event().is_some() {}
            for (_, pad) in gilrs.gamepads() {
                buttons.extend(BUTTONS.iter().filter(|it| pad.is_pressed(it.0)).map(|it| it.1));
                axes[0] += pad.value(Axis::LeftStickX);
                axes[1] += pad.value(Axis::LeftStickY);
            }
            (buttons, axes)
        }
    }
}

#[cfg(not(any(feature = "devices", not(target_os = "linux"))))]
mod gamepads {
    #[derive(Default)]
    pub(super) struct Gamepads {}

    impl Gamepads {
        pub(super) fn open() -> Self {
            Self {}
        }

        pub(super) fn poll(&mut self) -> (super::Buttons, [f32; 2]) {
            Default::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::stick;

    #[test]
    fn a_stick_rests_in_its_dead_zone_and_ends_at_127() {
        assert_eq!(
            [[0.1, -0.1], [0.5, 0.0], [-2.0, 1.0]].map(stick),
            [[0, 0], [64, 0], [-127, 127]]
        );
    }
}
