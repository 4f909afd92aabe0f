//! The bike's physical parameters: a 450 with a rider of 75 kg.

/// Sizes and masses.
pub struct Build {
    /// The bike, wheels included.
    pub bike_kg: f32,
    pub rider_kg: f32,
    /// Of bike and rider, about the roll, pitch and yaw axes.
    pub inertia_kgm2: [f32; 3],
    pub wheelbase_m: f32,
    /// The height of the centre of mass, with the suspension fully out.
    pub centre_m: f32,
    /// The radius of the capsule, as long as the wheelbase, with which it meets other bikes.
    pub girth_m: f32,
    /// Half the length, width and height of the box as which it tumbles.
    pub wreck_m: [f32; 3],
}

pub const BUILD: Build = Build {
    bike_kg: 111.0,
    rider_kg: 75.0,
    inertia_kgm2: [35.0, 50.0, 40.0],
    wheelbase_m: 1.48,
    centre_m: 0.85,
    girth_m: 0.33,
    wreck_m: [0.9, 0.3, 0.6],
};

pub const MASS_KG: f32 = BUILD.bike_kg + BUILD.rider_kg;

/// A wheel, its tyre and its suspension. Front and rear are alike.
pub struct Wheel {
    pub mass_kg: f32,
    pub radius_m: f32,
    pub travel_m: f32,
    pub spring_npm: f32,
    /// Damping while the suspension closes.
    pub bump_nspm: f32,
    /// Damping while it opens.
    pub rebound_nspm: f32,
    /// The tyre is also what stops a suspension that has bottomed out.
    pub tyre_npm: f32,
    pub tyre_nspm: f32,
    /// Side force over load, for each radian of slip.
    pub cornering: f32,
    /// Added to the speed in working out slip, which would be boundless at rest.
    pub creep_mps: f32,
    /// The most side force for each unit of slipping speed that a step can bear.
    pub stiffest_nspm: f32,
}

pub const WHEEL: Wheel = Wheel {
    mass_kg: 11.0,
    radius_m: 0.35,
    travel_m: 0.3,
    spring_npm: 9_500.0,
    bump_nspm: 750.0,
    rebound_nspm: 1_100.0,
    tyre_npm: 150_000.0,
    tyre_nspm: 900.0,
    cornering: 10.0,
    creep_mps: 3.0,
    stiffest_nspm: 1_600.0,
};

/// The rider's legs, and how the rider moves.
pub struct Legs {
    pub spring_npm: f32,
    pub damping_nspm: f32,
    /// How far the rider can sink and rise from the stance at rest.
    pub reach_m: [f32; 2],
    /// How far a full lean moves the rider's weight.
    pub lean_m: f32,
    /// Full leans a second.
    pub lean_rate: f32,
}

pub const LEGS: Legs = Legs {
    spring_npm: 7_000.0,
    damping_nspm: 900.0,
    reach_m: [-0.3, 0.12],
    lean_m: 0.3,
    lean_rate: 6.0,
};

/// The engine and the brakes, whose forces act on the frame.
pub struct Drive {
    pub power_w: f32,
    pub thrust_n: f32,
    /// Thrust fades out between these speeds, as top gear runs out of revs.
    pub revs_out_mps: [f32; 2],
    pub brake_n: f32,
    /// The drag of a closed throttle.
    pub engine_brake_n: f32,
    /// Air and soil, over the square of the speed. Flight has no drag.
    pub drag_kgpm: f32,
    /// How far below the centre of mass the forces act, which lifts a wheel.
    pub lever_m: f32,
    /// What a full lean back adds to that under throttle: enough for a wheelie.
    pub wheelie_m: f32,
}

pub const DRIVE: Drive = Drive {
    power_w: 40_000.0,
    thrust_n: 1_550.0,
    revs_out_mps: [23.0, 31.5],
    brake_n: 1_650.0,
    engine_brake_n: 180.0,
    drag_kgpm: 0.62,
    lever_m: 0.28,
    wheelie_m: 0.55,
};

/// What the tyres run on.
pub struct Soil {
    /// The most side force, over load.
    pub grip: f32,
    /// The most thrust or braking, over load, when upright.
    pub traction: f32,
    /// Rolling resistance.
    pub rolling_n: f32,
    /// Resistance that grows with speed.
    pub bog_nspm: f32,
}

pub const TRACK: Soil = Soil { grip: 1.55, traction: 1.15, rolling_n: 90.0, bog_nspm: 0.0 };
pub const ROUGH: Soil = Soil { grip: 1.35, traction: 1.0, rolling_n: 120.0, bog_nspm: 95.0 };

/// From left and right to the handlebar.
pub struct Steering {
    /// The target roll at full steer, on level ground.
    pub roll: f32,
    /// The share of a berm's banking that is added to it.
    pub berm: f32,
    /// The target roll at full steer in a long flight.
    pub air_roll: f32,
    /// The radius of the tightest turn, which limits the target roll at low speed.
    pub tightest_m: f32,
    /// The paper's Cs, on the error in roll. It causes the counter-steer.
    pub error_mps: f32,
    /// The paper's Cy, on the angle of slip. It stands in for trail.
    pub trail_mps: f32,
    /// Between these speeds equation 3 takes over from steering the handlebar directly.
    pub balanced_mps: [f32; 2],
    /// The handlebar's stop.
    pub lock: f32,
    /// The time in which the handlebar covers most of a move.
    pub lag_s: f32,
}

pub const STEERING: Steering = Steering {
    roll: 0.87,
    berm: 0.55,
    air_roll: 0.45,
    tightest_m: 2.8,
    error_mps: 0.5,
    trail_mps: 3.0,
    balanced_mps: [1.5, 4.0],
    lock: 0.7,
    lag_s: 0.03,
};

/// A damped spring on one angle, as an angular acceleration.
pub struct Servo {
    pub stiffness: f32,
    pub damping: f32,
}

/// The torques that steady the bike.
pub struct Helpers {
    pub roll: Servo,
    /// How fast the roll that is held follows the target, in radians a second. A tap on a key
    /// thus gives a slight turn.
    pub roll_rate: f32,
    /// Turns the bike towards where it is going.
    pub yaw: Servo,
    /// Pitches it in flight.
    pub flight: Servo,
    /// The flight's helpers come in over this time.
    pub take_off_s: f32,
    /// The share of the flight path's slope that the bike takes on.
    pub follow: f32,
    /// The pitch that a full lean adds in flight.
    pub lean_pitch: f32,
    /// Brings back a wheel that has lifted further than `lift` from the slope.
    pub wheelie: Servo,
    pub lift: f32,
}

pub const HELPERS: Helpers = Helpers {
    roll: Servo { stiffness: 160.0, damping: 22.0 },
    roll_rate: 3.0,
    yaw: Servo { stiffness: 25.0, damping: 7.0 },
    flight: Servo { stiffness: 22.0, damping: 8.0 },
    take_off_s: 0.12,
    follow: 0.5,
    lean_pitch: 0.7,
    wheelie: Servo { stiffness: 70.0, damping: 8.0 },
    lift: 0.3,
};

/// What a rider cannot ride out. Angles are against the ground, with a wheel on it.
pub struct Limits {
    pub nose_down: f32,
    pub nose_up: f32,
    pub camber: f32,
    /// A tyre's speed into the ground.
    pub impact_mps: f32,
    /// A tyre's speed sideways.
    pub slide_mps: f32,
    /// The change of speed that another bike causes in one step.
    pub hit_mps: f32,
    /// The least height of the centre of mass, riding and crashed.
    pub clearance_m: [f32; 2],
}

pub const LIMITS: Limits = Limits {
    nose_down: 0.8,
    nose_up: 1.2,
    camber: 1.35,
    impact_mps: 13.0,
    slide_mps: 11.0,
    hit_mps: 5.0,
    clearance_m: [0.15, 0.1],
};
