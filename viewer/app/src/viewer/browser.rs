//! The tree of items, with its search and its filter.

use std::collections::{BTreeMap, HashMap, HashSet};

use cartwheel_library::Manifest;
use egui::{
    Align2, Color32, ComboBox, FontId, Key, Modifiers, Rect, Response, ScrollArea, Sense, Shape,
    TextEdit, Ui, WidgetInfo, vec2,
};

use crate::catalog::{Catalog, Item, Kind};
use crate::screen::theme;
use crate::stage::widgets::pressed;

const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 11.0;
/// Deeper rows are not indented further, or their names would be pushed out of sight.
const DEEPEST_INDENT: usize = 8;

#[derive(Debug, Default)]
struct Node {
    /// Its last name, after those of any folders above that hold nothing else.
    name: String,
    path: String,
    children: Vec<usize>,
    item: Option<usize>,
}

#[derive(Debug)]
struct Entry {
    kind: Kind,
    /// Its path and its format, in lower case.
    words: String,
    has_warnings: bool,
}

#[derive(Debug, Default)]
pub(super) struct Browser {
    /// The root is first, and a child comes after its parent.
    nodes: Vec<Node>,
    entries: Vec<Entry>,
    counts: BTreeMap<Kind, usize>,
    search: String,
    kind: Option<Kind>,
    /// The paths of the open folders or, while there is a search or a filter, of the closed ones.
    toggled: [HashSet<String>; 2],
    /// The nodes that show, each with its depth.
    rows: Vec<(usize, usize)>,
    /// The items that pass the search and the filter, in the tree's order.
    found: Vec<usize>,
    /// The path to scroll to.
    sought: Option<String>,
}

impl Browser {
    pub(super) fn new(catalog: &Catalog, manifest: &Manifest) -> Self {
        let mut browser = Self::default();
        browser.refill(catalog, manifest);
        browser
    }

    /// Takes other items, and keeps the search and the open folders.
    pub(super) fn refill(&mut self, catalog: &Catalog, manifest: &Manifest) {
        let entry = |item: &Item| {
            let asset = &manifest.assets[item.asset];
            let words = format!("{} {}", item.path, asset.format).to_lowercase();
            Entry { kind: item.kind, words, has_warnings: !asset.warnings.is_empty() }
        };
        (self.entries, self.nodes) =
            (catalog.items().iter().map(entry).collect(), tree(catalog.items()));
        self.counts.clear();
        self.entries.iter().for_each(|entry| *self.counts.entry(entry.kind).or_default() += 1);
        self.arrange();
    }

    fn is_narrowed(&self) -> bool {
        self.kind.is_some() || !self.search.trim().is_empty()
    }

    fn is_open(&self, node: &Node) -> bool {
        self.toggled[usize::from(self.is_narrowed())].contains(&node.path) != self.is_narrowed()
    }

    /// Opens the folders around a path, and scrolls to it.
    pub(super) fn reveal(&mut self, path: &str) {
        for (end, _) in path.match_indices('/') {
            self.toggled[0].insert(path[..end].to_owned());
            self.toggled[1].remove(&path[..end]);
        }
        self.sought = Some(path.to_owned());
        self.arrange();
    }

    fn arrange(&mut self) {
        let search = self.search.to_lowercase().replace('\\', "/");
        let passes = |&item: &usize| {
            let Entry { kind, words, .. } = &self.entries[item];
            self.kind.is_none_or(|it| it == *kind)
                && search.split_whitespace().all(|word| words.contains(word))
        };
        let mut shows = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            shows[index] = node.item.filter(passes).is_some()
                || node.children.iter().any(|&child| shows[child]);
        }
        let (mut rows, mut found, mut pending) = (Vec::new(), Vec::new(), vec![(0, 0, true)]);
        while let Some((index, depth, is_seen)) = pending.pop() {
            let node = &self.nodes[index];
            rows.extend((is_seen && index > 0).then(|| (index, depth - 1)));
            found.extend(node.item.filter(passes));
            let is_open = is_seen && (index == 0 || self.is_open(node));
            pending.extend(
                node.children
                    .iter()
                    .rev()
                    .filter(|&&it| shows[it])
                    .map(|&it| (it, depth + 1, is_open)),
            );
        }
        (self.rows, self.found) = (rows, found);
    }

    /// The item that the arrow keys lead to.
    pub(super) fn take_keys(&self, ui: &Ui, chosen: Option<usize>) -> Option<usize> {
        let at = self.found.iter().position(|&item| Some(item) == chosen);
        let next = if pressed(ui, Key::ArrowDown) {
            at.map_or(0, |at| at + 1)
        } else if pressed(ui, Key::ArrowUp) {
            at.map_or(Some(0), |at| at.checked_sub(1))?
        } else {
            return None;
        };
        self.found.get(next).copied()
    }

    /// Fills a panel, and gives the item that the user has just chosen.
    pub(super) fn show(&mut self, ui: &mut Ui, chosen: Option<usize>) -> Option<usize> {
        let mut picked = self.search_and_filter(ui);
        let mut list = ScrollArea::vertical().auto_shrink(false);
        ui.spacing_mut().item_spacing.y = 0.0;
        let offset_id = ui.scope_id().with("offset");
        let sought = self
            .sought
            .take()
            .and_then(|path| self.rows.iter().position(|row| self.nodes[row.0].path == path));
        if let Some(top) = sought.map(|row| row as f32 * ROW_HEIGHT) {
            let offset: f32 = ui.data(|data| data.get_temp(offset_id)).unwrap_or_default();
            list = list.vertical_scroll_offset(
                offset.min(top).max(top + 2.0 * ROW_HEIGHT - ui.available_height()),
            );
        }
        let mut toggled = None;
        let output = list.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, range| {
            for &(index, depth) in &self.rows[range] {
                let node = &self.nodes[index];
                let is_chosen = node.item.is_some() && node.item == chosen;
                if self.row(ui, node, depth, is_chosen).clicked() {
                    picked = node.item.filter(|_| !is_chosen);
                    toggled =
                        (!node.children.is_empty() && picked.is_none()).then(|| node.path.clone());
                }
            }
        });
        ui.data_mut(|data| data.insert_temp(offset_id, output.state.clamped_offset().y));
        if let Some(path) = toggled {
            let set = &mut self.toggled[usize::from(self.is_narrowed())];
            if !set.remove(&path) {
                set.insert(path);
            }
            self.arrange();
        }
        picked
    }

    /// Gives the first match when Enter ends a search.
    fn search_and_filter(&mut self, ui: &mut Ui) -> Option<usize> {
        ui.add_space(6.0);
        let is_wanted = pressed(ui, Key::Slash)
            || ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F));
        let field = ui.add(
            TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY),
        );
        if is_wanted {
            field.request_focus();
        }
        let (before, total) = (self.kind, self.entries.len());
        let name = |kind: Option<Kind>| kind.map_or("All kinds", Kind::heading);
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("kind").selected_text(name(self.kind)).height(480.0).show_ui(
                ui,
                |ui| {
                    for (kind, count) in [(None, total)]
                        .into_iter()
                        .chain(self.counts.iter().map(|(&kind, &count)| (Some(kind), count)))
                    {
                        ui.selectable_value(
                            &mut self.kind,
                            kind,
                            format!("{} ({count})", name(kind)),
                        );
                    }
                },
            );
            ui.weak(format!("{} of {total}", self.found.len()));
        });
        if field.changed() || self.kind != before {
            self.toggled[1].clear();
            self.arrange();
            ui.ctx().request_repaint();
        }
        let has_ended = field.lost_focus()
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        self.found.first().copied().filter(|_| has_ended)
    }

    fn row(&self, ui: &mut Ui, node: &Node, depth: usize, is_chosen: bool) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(egui::Role::TreeItem, true, is_chosen, &node.name)
        });
        let (painter, visuals) = (ui.painter_at(rect), ui.visuals());
        if is_chosen || response.hovered() {
            painter.rect_filled(
                rect,
                3.0,
                if is_chosen { visuals.selection.bg_fill } else { theme::STAGE },
            );
        }
        let icon = rect.left_center() + vec2(8.0 + INDENT * depth.min(DEEPEST_INDENT) as f32, 0.0);
        let entry = node.item.map(|item| &self.entries[item]);
        let color = entry.map_or(Color32::GRAY, |entry| kind_color(entry.kind));
        if node.children.is_empty() {
            painter.rect_filled(Rect::from_center_size(icon, vec2(8.0, 8.0)), 2.0, color);
        } else {
            let corners = [vec2(-3.0, -4.5), vec2(4.0, 0.0), vec2(-3.0, 4.5)];
            let turned = corners.map(|it| icon + if self.is_open(node) { -it.rot90() } else { it });
            painter.add(Shape::convex_polygon(turned.into(), color, egui::Stroke::NONE));
        }
        let ink = match entry {
            Some(Entry { kind: Kind::Failed, .. }) => visuals.error_fg_color,
            Some(Entry { kind: Kind::Other, .. }) if !is_chosen => visuals.weak_text_color(),
            _ => theme::TEXT,
        };
        let text = painter.text(
            icon + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
            &node.name,
            FontId::proportional(13.5),
            ink,
        );
        if entry.is_some_and(|entry| entry.has_warnings) {
            painter.text(
                text.right_center() + vec2(5.0, 0.0),
                Align2::LEFT_CENTER,
                "⚠",
                FontId::proportional(11.0),
                visuals.warn_fg_color,
            );
        }
        if text.right() > rect.right() { response.on_hover_text(&node.name) } else { response }
    }
}

fn kind_color(kind: Kind) -> Color32 {
    let [_, red, green, blue] = match kind {
        Kind::Failed => 0xFF7870_u32,
        Kind::Course | Kind::Level => 0xFFB43C,
        Kind::Model | Kind::Animation => 0x6FB0FF,
        Kind::Collision | Kind::Map => 0x4FD1C5,
        Kind::Particles => 0xFF8AD8,
        Kind::Picture | Kind::Movie => 0x8BD46A,
        Kind::Font | Kind::Card | Kind::Messages => 0xEADF8F,
        Kind::Sound | Kind::Song => 0xB79CFF,
        Kind::Data => 0x9AA3B5,
        Kind::Other => 0x555C6B,
    }
    .to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

fn tree(items: &[Item]) -> Vec<Node> {
    let (mut nodes, mut by_path) = (vec![Node::default()], HashMap::new());
    for (index, Item { path, .. }) in items.iter().enumerate() {
        let (mut parent, mut start) = (0, 0);
        for end in path.match_indices('/').map(|it| it.0).chain([path.len()]) {
            let is_taken =
                |&node: &usize| end == path.len() && Option::is_some(&(&nodes[node] as &Node).item);
            parent = by_path.get(&path[..end]).copied().filter(|it| !is_taken(it)).unwrap_or_else(
                || {
                    let node = nodes.len();
                    nodes.push(Node {
                        name: path[start..end].to_owned(),
                        path: path[..end].to_owned(),
                        ..Node::default()
                    });
                    nodes[parent].children.push(node);
                    by_path.insert(&path[..end], node);
                    node
                },
            );
            start = end + 1;
        }
        nodes[parent].item = Some(index);
    }
    // A folder that holds only a folder shares its row.
    for index in (1..nodes.len()).rev() {
        if let (&[only], None) = (&nodes[index].children[..], nodes[index].item)
            && !nodes[only].children.is_empty()
        {
            let inner = std::mem::take(&mut nodes[only]);
            nodes[index] = Node { name: format!("{}/{}", nodes[index].name, inner.name), ..inner };
        }
    }
    nodes
}
