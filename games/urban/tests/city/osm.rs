//! An extract in memory, which tests draw or load, and write as the various programs do.

use std::collections::BTreeMap;

use bastide_urban::{
    Map, Vec2,
    map::{Ground, Omission},
};
use quick_xml::{XmlVersion, escape::escape, events::Event};
use serde_json::{Value, json};

/// Degrees in a metre at the equator.
const DEGREES: [f64; 2] = [1.0 / 111_319.5, 1.0 / 110_574.3];

type Tags = Vec<(String, String)>;

#[derive(Clone, Default)]
pub struct Osm {
    pub bounds: Option<[f64; 4]>,
    pub nodes: BTreeMap<i64, ([f64; 2], Tags)>,
    pub ways: BTreeMap<i64, (Vec<i64>, Tags)>,
    /// Of their members, the ways with their roles.
    pub relations: BTreeMap<i64, (Vec<(i64, String)>, Tags)>,
}

fn tags(text: &str) -> Tags {
    let pairs = text.split(' ').filter_map(|tag| tag.split_once('='));
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

fn degrees(metres: [i32; 2]) -> [f64; 2] {
    [0, 1].map(|axis| (f64::from(metres[axis]) * DEGREES[axis] * 1e7).round() / 1e7)
}

fn node_id([x, y]: [i32; 2]) -> i64 {
    1_000_000 * i64::from(x) + i64::from(y)
}

pub fn ring([west, south, east, north]: [i32; 4]) -> [[i32; 2]; 5] {
    [[west, south], [east, south], [east, north], [west, north], [west, south]]
}

/// A box in metres, as `--bbox` takes it.
pub fn bbox([west, south, east, north]: [i32; 4]) -> String {
    let [[a, b], [c, d]] = [[west, south], [east, north]].map(degrees);
    format!("{a},{b},{c},{d}")
}

pub fn import(
    bytes: impl AsRef<[u8]>,
    bounds: Option<&str>,
) -> Result<(Map, Vec<(Omission, usize)>), String> {
    let bounds = bounds.map(|text| text.parse().unwrap());
    let imported = Map::import_with_omissions(bytes.as_ref(), "place", bounds);
    imported.map(|(map, left)| (map, left.iter().collect())).map_err(|error| error.to_string())
}

pub fn ground(map: &Map, [x, y]: [i32; 2]) -> Ground {
    map.grid().ground(Vec2::new(x as f32, y as f32))
}

pub fn cells(map: &Map) -> impl Iterator<Item = (Vec2, Ground)> {
    let (grid, size) = (map.grid(), map.grid().size());
    let cells = (0..size.y).flat_map(move |y| (0..size.x).map(move |x| grid.centre([x, y].into())));
    cells.map(|at| (at, grid.ground(at)))
}

pub fn area_m2(map: &Map, ground: Ground) -> f32 {
    cells(map).filter(|it| it.1 == ground).count() as f32 * map.grid().cell_m().powi(2)
}

impl Osm {
    /// 400 by 400 m at the equator. Its streets are all north of 200 m, but for a bridge that runs
    /// down the west side.
    pub fn town() -> Self {
        let [east, north] = degrees([400, 400]);
        let mut osm = Self { bounds: Some([0.0, 0.0, east, north]), ..Self::default() };
        osm.way(&[[0, 300], [400, 300]], "highway=residential");
        osm.way(&[[200, 210], [200, 400]], "highway=residential");
        osm.way(&[[5, 0], [5, 300]], "highway=footway bridge=yes");
        osm
    }

    pub fn node(&mut self, at: [i32; 2], text: &str) -> i64 {
        self.nodes.entry(node_id(at)).or_insert((degrees(at), Vec::new())).1.extend(tags(text));
        node_id(at)
    }

    pub fn remove(&mut self, points: &[[i32; 2]]) {
        points.iter().for_each(|&at| _ = self.nodes.remove(&node_id(at)).unwrap());
    }

    pub fn way(&mut self, points: &[[i32; 2]], text: &str) -> i64 {
        let (nodes, id) =
            (points.iter().map(|&at| self.node(at, "")).collect(), self.ways.len() as i64 + 1);
        self.ways.insert(id, (nodes, tags(text)));
        id
    }

    pub fn multipolygon(&mut self, outers: &[i64], inners: &[i64], text: &str) {
        let members = [(outers, "outer"), (inners, "inner")].into_iter();
        let members = members.flat_map(|(ids, role)| ids.iter().map(move |&id| (id, role.into())));
        let relation = (members.collect(), tags(&format!("type=multipolygon {text}")));
        self.relations.insert(self.relations.len() as i64 + 1, relation);
    }

    /// Loads XML that has only nodes, ways and relations.
    pub fn parse(text: &str) -> Self {
        let (mut osm, mut reader) = (Self::default(), quick_xml::Reader::from_str(text));
        let (mut kind, mut id) = (String::new(), 0);
        loop {
            let start = match reader.read_event().unwrap() {
                Event::Start(start) | Event::Empty(start) => start,
                Event::Eof => return osm,
                _ => continue,
            };
            let word = |key: &str| -> String {
                let attribute = start.try_get_attribute(key).unwrap().unwrap();
                attribute.normalized_value(XmlVersion::Implicit1_0).unwrap().into()
            };
            let number = |key| word(key).parse::<f64>().unwrap();
            if matches!(start.name().0, "node" | "way" | "relation") {
                (kind, id) = (start.name().0.into(), number("id") as i64);
            }
            match (start.name().0, kind.as_str()) {
                ("bounds", _) => {
                    osm.bounds = Some(["minlon", "minlat", "maxlon", "maxlat"].map(number))
                }
                ("node", _) => _ = osm.nodes.insert(id, (["lon", "lat"].map(number), Vec::new())),
                ("nd", _) => osm.ways.entry(id).or_default().0.push(number("ref") as i64),
                ("member", _) if word("type") == "way" => {
                    osm.relations
                        .entry(id)
                        .or_default()
                        .0
                        .push((number("ref") as i64, word("role")));
                }
                ("tag", "node") => osm.nodes.get_mut(&id).unwrap().1.push((word("k"), word("v"))),
                ("tag", "way") => osm.ways.entry(id).or_default().1.push((word("k"), word("v"))),
                ("tag", _) => osm.relations.entry(id).or_default().1.push((word("k"), word("v"))),
                _ => {}
            }
        }
    }

    /// The elements as Overpass's JSON has them. With geometry, those without tags are left out,
    /// and without it they come last, as skeletons of everything.
    fn elements(&self, has_geometry: bool) -> Vec<Value> {
        let object = |tags: &Tags| Value::from_iter(tags.iter().cloned());
        let point =
            |id: &i64| self.nodes.get(id).map(|([lon, lat], _)| json!({"lat": lat, "lon": lon}));
        let geometry = |way: &i64| {
            let nodes = self.ways.get(way).filter(|_| has_geometry);
            nodes.map(|(nodes, _)| nodes.iter().map(point).collect::<Vec<_>>())
        };
        let nodes = self.nodes.iter().map(|(id, ([lon, lat], tags))| {
            json!({"type": "node", "id": id, "lat": lat, "lon": lon, "tags": object(tags)})
        });
        let ways = self.ways.iter().map(|(id, (nodes, tags))| {
            json!({"type": "way", "id": id, "nodes": nodes, "geometry": geometry(id), "tags": object(tags)})
        });
        let relations = self.relations.iter().map(|(id, (members, tags))| {
            let member = |(id, role): &(i64, String)| {
                json!({"type": "way", "ref": id, "role": role, "geometry": geometry(id)})
            };
            let members: Vec<_> = members.iter().map(member).collect();
            json!({"type": "relation", "id": id, "members": members, "tags": object(tags)})
        });
        let all: Vec<_> = nodes.chain(ways).chain(relations).collect();
        let skeletons = all.iter().filter(|_| !has_geometry).cloned().map(|mut it| {
            it.as_object_mut().unwrap().remove("tags");
            it
        });
        all.iter().filter(|it| it["tags"] != json!({})).cloned().chain(skeletons).collect()
    }

    pub fn json(&self, has_geometry: bool) -> String {
        let bounds = self
            .bounds
            .map(|[a, b, c, d]| json!({"minlon": a, "minlat": b, "maxlon": c, "maxlat": d}));
        json!({"version": 0.6, "bounds": bounds, "elements": self.elements(has_geometry)})
            .to_string()
    }

    pub fn xml(&self, has_geometry: bool) -> String {
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let place = |it: &Value| match it["lat"].is_null() {
            true => String::new(),
            false => format!(" lat='{}' lon='{}'", it["lat"], it["lon"]),
        };
        let mut text = String::from("<?xml version='1.0' encoding='UTF-8'?>\n<osm>\n");
        if let Some([a, b, c, d]) = self.bounds {
            text += &format!("<bounds minlon='{a}' minlat='{b}' maxlon='{c}' maxlat='{d}'/>\n");
        }
        for it in self.elements(has_geometry) {
            let kind = it["type"].as_str().unwrap();
            text += &format!("<{kind} id='{}'{}>", it["id"], place(&it));
            for (index, id) in list(&it["nodes"]).iter().enumerate() {
                text += &format!("<nd ref='{id}'{}/>", place(&it["geometry"][index]));
            }
            for member in list(&it["members"]) {
                text +=
                    &format!("<member type='way' ref='{}' role={}>", member["ref"], member["role"]);
                text.extend(
                    list(&member["geometry"]).iter().map(|it| format!("<nd{}/>", place(it))),
                );
                text += "</member>";
            }
            for (key, value) in it["tags"].as_object().into_iter().flatten() {
                text +=
                    &format!("<tag k='{}' v='{}'/>", escape(key), escape(value.as_str().unwrap()));
            }
            text += &format!("</{kind}>\n");
        }
        text + "</osm>\n"
    }

    pub fn import(&self) -> (Map, Vec<(Omission, usize)>) {
        import(self.xml(false), None).unwrap()
    }
}
