//! Sections and the poses that they mean. Replays store sections, so their meaning must never
//! change. The browser's tests read the same file.

use std::sync::Arc;

use bastide_netcode::{Course, ReplicationReceiver, reckoning::Scene};
use bastide_protocol::Tick;
use serde::Deserialize;

use crate::ring::PERIOD;

#[derive(Deserialize)]
struct Vectors {
    course: String,
    /// A tick, its section, and the poses that are drawn 7.5 ticks later: for each entity its id,
    /// position, yaw, pitch and roll.
    frames: Vec<(u64, String, Vec<[f32; 7]>)>,
}

#[test]
fn sections_mean_what_they_always_did() {
    let Vectors { course, frames } = serde_json::from_str(include_str!("vectors.json")).unwrap();
    let course = Course::from_bytes(&hex::decode(course).unwrap()).unwrap();
    let mut scene = Scene::new(Some(Arc::new(course)), PERIOD);
    assert!(frames.len() > 20);
    for (tick, section, expected) in frames {
        scene.handle_section(Tick(tick), &hex::decode(section).unwrap()).unwrap();
        let poses = scene.poses(tick as f64 + 7.5);
        assert_eq!(poses.len(), expected.len());
        for ((id, pose), expected) in poses.into_iter().zip(expected) {
            let [x, y, z] = pose.position;
            let drawn = [id.0 as f32, x, y, z, pose.yaw, pose.pitch, pose.roll];
            let agrees = drawn.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.002);
            assert!(agrees, "at {tick}: {drawn:?} is not {expected:?}");
        }
    }
}
