//! A real window around a [`Program`]. It sleeps until there is input or the program asks.

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::{Duration, Instant};

use cartwheel_render::Frame;
use egui::{Context, ViewportCommand, ViewportEvent, ViewportId, ViewportInfo};
use softbuffer::Surface;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::screen::{Painter, Program, theme};

/// For a monitor that does not tell its own rate.
const USUAL_MILLIHERTZ: u32 = 60_000;
const SMALLEST: LogicalSize<u32> = LogicalSize::new(320, 240);

/// Why a window could not be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display, as on a server, or it cannot be reached.
    #[error("there is no display to open a window on")]
    NoDisplay(#[source] winit::error::EventLoopError),
    /// The window system refused something.
    #[error("the window failed: {0}")]
    Failed(String),
}

fn failed(error: impl ToString) -> Error {
    Error::Failed(error.to_string())
}

/// A connection to the display. A process can make one, on its main thread.
#[derive(Debug)]
pub struct Display(EventLoop<Wake>);

/// egui's wish for a frame, from any thread.
#[derive(Debug)]
struct Wake {
    at: Instant,
    /// How many passes had ended when it was made.
    passes: u64,
}

impl Display {
    /// Connects. Do this before slow work whose only purpose is a window.
    pub fn connect() -> Result<Self, Error> {
        EventLoop::with_user_event().build().map(Self).map_err(Error::NoDisplay)
    }

    /// Shows `program` in a window of `size` points until it is closed.
    pub fn run(
        self,
        title: &str,
        size: [usize; 2],
        program: &mut dyn Program,
    ) -> Result<(), Error> {
        let context = Context::default();
        theme::apply(&context);
        let proxy = self.0.create_proxy();
        context.set_request_repaint_callback(move |wish| {
            if let Some(at) = Instant::now().checked_add(wish.delay) {
                // It fails only once the window has closed.
                let _ = proxy.send_event(Wake { at, passes: wish.current_cumulative_pass_nr });
            }
        });
        let mut host =
            Host { title, size, program, context, open: None, due: None, result: Ok(()) };
        self.0.run_app(&mut host).map_err(failed)?;
        host.result
    }
}

struct Host<'a> {
    title: &'a str,
    size: [usize; 2],
    program: &'a mut dyn Program,
    context: Context,
    open: Option<Open>,
    /// When the next frame is wanted.
    due: Option<Instant>,
    result: Result<(), Error>,
}

struct Open {
    window: Rc<Window>,
    surface: Surface<Rc<Window>, Rc<Window>>,
    input: egui_winit::State,
    info: ViewportInfo,
    painter: Painter,
    frame: Frame,
    /// Nothing waits for the monitor, so frames are held this far apart.
    interval: Duration,
    next_frame: Instant,
}

impl Open {
    fn new(host: &Host, events: &ActiveEventLoop) -> Result<Self, Error> {
        let attributes = Window::default_attributes()
            .with_title(host.title)
            .with_inner_size(LogicalSize::<u32>::from(host.size.map(|side| side as u32)))
            .with_min_inner_size(SMALLEST);
        let window = Rc::new(events.create_window(attributes).map_err(failed)?);
        let display = softbuffer::Context::new(window.clone()).map_err(failed)?;
        let density = Some(window.scale_factor() as f32);
        let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        Ok(Self {
            surface: Surface::new(&display, window.clone()).map_err(failed)?,
            input: egui_winit::State::new(
                host.context.clone(),
                ViewportId::ROOT,
                &window,
                density,
                None,
                None,
            ),
            info: ViewportInfo::default(),
            painter: Painter::default(),
            frame: Frame::new(1, 1).map_err(failed)?,
            interval: Duration::from_secs(1000) / rate.unwrap_or(0).max(USUAL_MILLIHERTZ),
            next_frame: Instant::now(),
            window,
        })
    }

    /// Runs one frame, and says whether the window is to close.
    fn redraw(&mut self, context: &Context, program: &mut dyn Program) -> Result<bool, Error> {
        // Counting from when it was due keeps the rate, however late the system wakes us.
        let now = Instant::now();
        self.next_frame = (self.next_frame + self.interval).clamp(now, now + self.interval);
        let is_asked_to_close = self.info.close_requested();
        let size = self.window.inner_size();
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height))
        else {
            return Ok(is_asked_to_close);
        };
        let pixels = [size.width, size.height].map(|side| side as usize);
        if self.frame.size() != pixels {
            self.frame = Frame::new(pixels[0], pixels[1]).map_err(failed)?;
            self.surface.resize(width, height).map_err(failed)?;
        }

        egui_winit::update_viewport_info(&mut self.info, context, &self.window, false);
        let mut input = self.input.take_egui_input(&self.window);
        input.viewports.insert(ViewportId::ROOT, self.info.clone());
        self.info.events.clear();
        let mut output = context.run_ui(input, |ui| program.show(ui));
        self.input
            .handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let commands = output.viewport_output.remove(&ViewportId::ROOT).map(|it| it.commands);
        let commands = commands.unwrap_or_default();
        let closes = commands.contains(&ViewportCommand::Close)
            || is_asked_to_close && !commands.contains(&ViewportCommand::CancelClose);
        egui_winit::process_viewport_commands(
            context,
            &mut self.info,
            commands,
            &self.window,
            &mut Vec::new(),
        );

        self.painter.paint(context, output, &mut self.frame);
        let mut buffer = self.surface.buffer_mut().map_err(failed)?;
        self.frame.copy_to_window(&mut buffer);
        self.window.pre_present_notify();
        buffer.present().map_err(failed)?;
        Ok(closes)
    }
}

impl Host<'_> {
    fn want_frame(&mut self, at: Instant) {
        self.due = Some(self.due.map_or(at, |due| due.min(at)));
    }

    fn end(&mut self, events: &ActiveEventLoop, result: Result<(), Error>) {
        (self.open, self.result) = (None, result);
        events.exit();
    }
}

impl ApplicationHandler<Wake> for Host<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match Open::new(self, events) {
            Ok(open) => (self.open, self.due) = (Some(open), Some(Instant::now())),
            Err(error) => self.end(events, Err(error)),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Wake { at, passes }: Wake) {
        // An older wish has been met by the frames since.
        if passes + 2 >= self.context.cumulative_pass_nr() {
            self.want_frame(at);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            // The program gets one frame in which to refuse, as when it has unsaved edits.
            WindowEvent::CloseRequested => {
                open.info.events.push(ViewportEvent::Close);
                self.want_frame(Instant::now());
            }
            WindowEvent::Destroyed => self.end(events, Ok(())),
            WindowEvent::RedrawRequested => match open.redraw(&self.context, self.program) {
                Ok(false) => {}
                ended => self.end(events, ended.map(drop)),
            },
            _ => {
                if open.input.on_window_event(&open.window, &event).repaint {
                    self.want_frame(Instant::now());
                }
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &self.open else { return };
        events.set_control_flow(match self.due.map(|due| due.max(open.next_frame)) {
            Some(due) if due > Instant::now() => ControlFlow::WaitUntil(due),
            Some(_) => {
                self.due = None;
                open.window.request_redraw();
                ControlFlow::Wait
            }
            None => ControlFlow::Wait,
        });
    }
}
