//! What a receiver may rely on.

use bastide_netcode::{
    Course, ReplicationReceiver, Sample,
    reckoning::{Contracts, Feed, Policy, Scene, Updates, VehicleReplicator},
};
use bastide_protocol::{Seed, Tick};

use crate::ring::{PERIOD, apart_m, course, rider, walker};

/// Follows `samples` over a link that loses the frames which `is_lost` names. Gives the updates,
/// and the first entity's error at each beat.
fn follow(
    policy: Policy,
    beats: u64,
    samples: impl Fn(&Course, u64) -> Vec<Sample>,
    is_lost: impl Fn(u64) -> bool,
) -> (Updates, Vec<f32>) {
    let course = course();
    let mut replicator = VehicleReplicator::new(policy, Some(course.clone()), PERIOD);
    let (mut feed, mut scene) = (Feed::new(None), Scene::new(Some(course.clone()), PERIOD));
    let beat = |tick: u64| {
        let (samples, mut section) = (samples(&course, tick), Vec::new());
        replicator.handle_samples(Tick(tick), &samples);
        feed.write(&replicator, Tick(tick), 9, 1000, &mut section);
        if !is_lost(tick) {
            scene.handle_section(Tick(tick), &section).unwrap();
            feed.handle_ack(Tick(tick));
        }
        for (_, pose) in scene.poses(tick as f64 + 1.5) {
            let [x, y, z] = pose.position;
            assert!(z >= course.terrain().height([x, y]), "under the ground at {tick}");
        }
        apart_m(&scene.reckoned(tick as f64)[0].1, &samples[0].pose)
    };
    let errors_m = (0..beats).map(|beat| 3 * beat).map(beat).collect();
    (replicator.updates(), errors_m)
}

fn field(course: &Course, tick: u64) -> Vec<Sample> {
    (0..4).map(|id| rider(course, id, tick)).collect()
}

fn worst(errors_m: &[f32]) -> f32 {
    errors_m.iter().copied().fold(0.0, f32::max)
}

#[test]
fn riding_and_flying_keep_the_tolerance_with_under_half_the_updates_of_linear() {
    let even = Policy::default().uniform();
    let (ours, errors_m) = follow(even, 1000, field, |_| false);
    let (linear, _) = follow(even.with_contracts(Contracts::Linear), 1000, field, |_| false);
    assert!(worst(&errors_m) <= 0.25, "{}", worst(&errors_m));
    assert!(ours.rides > 0 && ours.flies > 0 && linear.rides + linear.flies + linear.curved == 0);
    assert!(2 * ours.total() < linear.total(), "{ours:?} against {linear:?}");
}

#[test]
fn the_tolerance_is_tighter_beside_another_rider() {
    let abreast = |course: &Course, tick| {
        let mut pair = [rider(course, 0, tick); 2];
        (pair[1].id.0, pair[1].pose.position[0]) = (1, pair[0].pose.position[0] + 1.0);
        pair.into()
    };
    let [near, apart] = [abreast, field].map(|it| follow(Policy::default(), 400, it, |_| false).1);
    assert!(worst(&near) <= 0.15 && worst(&apart) > 0.2, "{} and {}", worst(&near), worst(&apart));
}

#[test]
fn the_lost_news_of_a_stop_is_sent_again() {
    let alone = |course: &Course, tick| vec![walker(course, 0, tick)];
    let (updates, errors_m) = follow(Policy::default(), 200, alone, |it| (290..400).contains(&it));
    assert!(updates.hold > 0 && errors_m[130] > 1.0);
    assert!(worst(&errors_m[138..]) <= 0.25, "{errors_m:?}");
}

#[test]
fn bursts_of_loss_put_nothing_under_the_ground_and_are_soon_repaired() {
    let (_, errors_m) = follow(Policy::default(), 1000, field, |tick| tick % 300 >= 220);
    let settled = errors_m.iter().enumerate().filter(|(beat, _)| (4..73).contains(&(beat % 100)));
    assert!(settled.map(|it| *it.1).all(|error_m| error_m <= 0.25) && worst(&errors_m) > 0.5);
}

#[test]
fn any_bytes_are_refused_or_give_finite_poses() {
    let (course, mut dice, mut read) = (course(), Seed::from_number(4).dice(0), 0);
    let mut replicator = VehicleReplicator::new(Policy::default(), Some(course.clone()), PERIOD);
    for tick in (0..3000).map(|beat| Tick(3 * beat)) {
        let (mut section, mut scene) = (Vec::new(), Scene::new(Some(course.clone()), PERIOD));
        replicator.handle_samples(tick, &field(&course, tick.0));
        Feed::new(None).write(&replicator, tick, 9, 1000, &mut section);
        let at = dice.below(section.len() as u32) as usize;
        section[at] = dice.below(256) as u8;
        read += u32::from(scene.handle_section(tick, &section).is_ok());
        for (_, pose) in scene.poses(tick.0 as f64 + 50.0) {
            assert!(pose.position.iter().all(|it| it.is_finite()), "{section:?}");
        }
    }
    assert!((100..2900).contains(&read), "{read}");
}
