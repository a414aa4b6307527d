//! What happened in a race, as JSON and in words.

use std::cmp::Reverse;

use cartwheel_core::Fx32;
use cartwheel_kart::math::Vector;
use cartwheel_kart::{Contest, FallCause, Incident, Mishap, Race, Racer, clock_time};
use serde_json::{Map, Value, json};

use super::PLAYER;
use super::loading::Event;

const MOST_SPOTS_TOLD: usize = 12;

/// Like mishaps at one checkpoint and route point.
pub(super) struct Spot {
    pub(super) first: Incident,
    count: usize,
}

/// The commonest first.
pub(super) fn trouble_spots(race: &Race) -> Vec<Spot> {
    let mut spots: Vec<Spot> = Vec::new();
    let key = |it: &Incident| (it.mishap, it.checkpoint, it.route_point);
    for &incident in race.racers().iter().flat_map(|racer| &racer.record().incidents) {
        match spots.iter_mut().find(|spot| key(&spot.first) == key(&incident)) {
            Some(spot) => spot.count += 1,
            None => spots.push(Spot { first: incident, count: 1 }),
        }
    }
    spots.sort_by_key(|spot| (Reverse(spot.count), spot.first.checkpoint));
    spots
}

impl Spot {
    pub(super) fn what(&self) -> String {
        let (kind, cause) = names(self.first.mishap);
        let cause = cause.map_or(String::new(), |cause| format!(" ({})", cause.replace('_', " ")));
        counted(self.count, kind) + &cause
    }

    pub(super) fn whereabouts(&self) -> String {
        whereabouts(self.first.position, self.first.checkpoint, self.first.route_point)
    }
}

fn names(mishap: Mishap) -> (&'static str, Option<&'static str>) {
    match mishap {
        Mishap::Fall(FallCause::OutOfBounds) => ("fall", Some("out_of_bounds")),
        Mishap::Fall(FallCause::Water) => ("fall", Some("water")),
        Mishap::Fall(FallCause::Lava) => ("fall", Some("lava")),
        Mishap::Fall(FallCause::Void) => ("fall", Some("below_height_0")),
        Mishap::Fall(_) => ("fall", Some("fall_boundary")),
        Mishap::Recovery => ("recovery", None),
        _ => ("stall", None),
    }
}

fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

pub(super) fn whereabouts(
    position: Vector,
    checkpoint: usize,
    route_point: Option<usize>,
) -> String {
    let [x, y, z] = coordinates(position);
    let route = route_point.map_or(String::new(), |point| format!(", route point {point}"));
    format!("({x:.0}, {y:.0}, {z:.0}), checkpoint {checkpoint}{route}")
}

/// In world units, to a tenth.
fn coordinates(position: Vector) -> [f64; 3] {
    position.to_array().map(|part| (Fx32::from(part).to_f64() * 10.0).round() / 10.0)
}

pub(super) fn time(ticks: u32) -> String {
    let (seconds, milliseconds) = clock_time(ticks);
    format!("{}:{:02}.{milliseconds:03}", seconds / 60, seconds % 60)
}

pub(super) fn heading(event: &Event, race: &Race) -> String {
    let kind = if event.setup.contest == Contest::TimeTrial { ", time trial" } else { "" };
    format!("{}: {}cc, {}{kind}", event.title, event.class(), counted(race.laps().into(), "lap"))
}

pub(super) fn standing(event: &Event, race: &Race, index: usize) -> String {
    let racer = &race.racers()[index];
    let record = racer.record();
    let result =
        if racer.has_finished() { time(record.ticks()) } else { format!("on lap {}", racer.lap()) };
    let counts = [
        (record.mini_turbos as usize, "mini-turbo"),
        (record.falls(), "fall"),
        (record.recoveries(), "recovery"),
    ];
    let counts: Vec<_> = counts
        .into_iter()
        .filter(|it| it.0 > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    let line = format!(
        "{} {:<12} {result:<9} {}",
        racer.rank(),
        event.competitors[index].name,
        counts.join(", ")
    );
    line.trim_end().to_owned()
}

pub(super) fn lines(event: &Event, race: &Race) -> Vec<String> {
    let mut lines = vec![heading(event, race)];
    for &index in race.order() {
        let (racer, mut line) =
            (&race.racers()[index], format!("  {}", standing(event, race, index)));
        if !racer.has_finished() {
            line += &format!(
                "; at {}",
                whereabouts(racer.kart().position(), racer.checkpoint(), racer.route_point())
            );
        }
        lines.push(line);
    }
    let spots = trouble_spots(race);
    lines.push(
        if spots.is_empty() { "No kart fell or stalled." } else { "Karts fell or stalled here:" }
            .into(),
    );
    lines.extend(
        spots
            .iter()
            .take(MOST_SPOTS_TOLD)
            .map(|spot| format!("  {} at {}", spot.what(), spot.whereabouts())),
    );
    if spots.len() > MOST_SPOTS_TOLD {
        lines.push(format!(
            "  and at {}, which --report lists",
            counted(spots.len() - MOST_SPOTS_TOLD, "other place")
        ));
    }
    lines
}

fn incident(incident: &Incident) -> Value {
    let (kind, cause) = names(incident.mishap);
    json!({
        "kind": kind,
        "cause": cause,
        "tick": incident.tick,
        "lap": incident.lap,
        "position": coordinates(incident.position),
        "last_ground": coordinates(incident.last_ground),
        "checkpoint": incident.checkpoint,
        "route_point": incident.route_point,
    })
}

fn racer(event: &Event, index: usize, racer: &Racer) -> Value {
    let (competitor, record) = (&event.competitors[index], racer.record());
    json!({
        "name": competitor.name,
        "kart": competitor.kart,
        "player": index == PLAYER,
        "rank": racer.rank(),
        "finished": racer.has_finished(),
        "time": racer.has_finished().then(|| time(record.ticks())),
        "laps": record.lap_ticks.len(),
        "lap_ticks": record.lap_ticks,
        "falls": record.falls(),
        "stalls": record.incidents.iter().filter(|it| it.mishap == Mishap::Stall).count(),
        "recoveries": record.recoveries(),
        "drifts": record.drifts,
        "mini_turbos": record.mini_turbos,
        "position": coordinates(racer.kart().position()),
        "checkpoint": racer.checkpoint(),
        "route_point": racer.route_point(),
        "incidents": record.incidents.iter().map(incident).collect::<Value>(),
    })
}

pub(super) fn fields(event: &Event, race: &Race) -> Map<String, Value> {
    let spot = |spot: &Spot| json!({ "count": spot.count, "first": incident(&spot.first) });
    let fields = [
        ("course", event.document.name.clone().into()),
        ("class", event.class().into()),
        ("laps", race.laps().into()),
        ("seed", event.setup.seed.into()),
        ("trouble_spots", trouble_spots(race).iter().map(spot).collect()),
        (
            "racers",
            race.racers().iter().enumerate().map(|(index, it)| racer(event, index, it)).collect(),
        ),
    ];
    fields.into_iter().map(|(name, value): (_, Value)| (name.to_owned(), value)).collect()
}
