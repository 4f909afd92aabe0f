//! Balances the bike, by the handlebar and the paper's helper torques.

use rapier3d::math::Vector;

use super::{
    GRAVITY_MPS2, STEP_S,
    bike::Bike,
    frame::Attitude,
    ramp,
    tuning::{BUILD, HELPERS, STEERING, Servo},
    within,
};

/// The flight time after which steering gives only `air_roll`.
const LONG_FLIGHT_S: f32 = 0.6;

impl Servo {
    fn pull(&self, error: f32, rate: f32) -> f32 {
        self.stiffness * error - self.damping * rate
    }
}

impl Bike {
    /// The roll that the rider asks for, on ground with this normal.
    fn target_roll(&self, steer: f32, attitude: &Attitude, normal: Vector) -> f32 {
        let speed_mps = self.frame.velocity.dot(attitude.forward);
        let bank = normal.dot(attitude.across).clamp(-1.0, 1.0).asin() * steer.signum();
        let grounded = STEERING.roll + if bank > 0.0 { STEERING.berm * bank } else { bank };
        let most = grounded + (STEERING.air_roll - grounded) * ramp(self.air_s, 0.0, LONG_FLIGHT_S);
        let tightest = (speed_mps * speed_mps / (GRAVITY_MPS2 * STEERING.tightest_m)).atan();
        steer * most.min(tightest).max(0.0)
    }

    /// The angle from the frame to the way in which its rear travels, positive to the right.
    fn slip(&self, attitude: &Attitude) -> f32 {
        let rear = self.frame.velocity_at(attitude.forward * (-BUILD.wheelbase_m / 2.0));
        -rear.dot(attitude.left) / rear.length().max(STEERING.balanced_mps[1])
    }

    /// Turns the handlebar by equation 3, and moves the roll that the helpers hold.
    pub(super) fn steer(&mut self, steer: f32, attitude: &Attitude, normal: Vector) {
        let target = self.target_roll(steer, attitude, normal);
        self.aim += within(target - self.aim, HELPERS.roll_rate * STEP_S);

        let [slow, fast] = STEERING.balanced_mps;
        let speed_mps = self.frame.velocity.dot(attitude.forward).max(slow);
        // With this for Cn, a roll is in balance at every speed and not just at one.
        let balance_mps = GRAVITY_MPS2 * BUILD.wheelbase_m / speed_mps;
        let balanced = (STEERING.error_mps * (attitude.roll - target)
            + balance_mps * attitude.roll.sin()
            + STEERING.trail_mps * self.slip(attitude))
            / speed_mps;
        let direct = steer * BUILD.wheelbase_m / STEERING.tightest_m;
        let wanted = direct + (balanced - direct) * ramp(speed_mps, slow, fast);
        self.handlebar +=
            (within(wanted, STEERING.lock) - self.handlebar) * STEP_S / STEERING.lag_s;
    }

    /// The helper torques. In a steady turn on level ground they come to nothing.
    pub(super) fn steady(&self, attitude: &Attitude, normal: Vector) -> Vector {
        let (velocity, spin) = (self.frame.velocity, self.frame.spin);
        let flying = ramp(self.air_s, 0.0, HELPERS.take_off_s);
        let roll = HELPERS.roll.pull(self.aim - attitude.roll, spin.dot(attitude.ahead));

        let turning = -velocity.dot(attitude.forward) * self.handlebar / BUILD.wheelbase_m;
        let grounded = HELPERS.yaw.pull(-self.slip(attitude), spin.dot(attitude.up) - turning);
        let level_mps = velocity.truncate().length().max(STEERING.balanced_mps[1]);
        let astray = -velocity.dot(attitude.across) / level_mps;
        let yaw =
            (attitude.up * grounded).lerp(Vector::Z * HELPERS.yaw.pull(astray, spin.z), flying);

        let rate = spin.dot(attitude.across);
        let lift = attitude.forward.dot(normal).clamp(-1.0, 1.0).asin();
        let excess = lift - within(lift, HELPERS.lift);
        let grounded = HELPERS.wheelie.pull(-excess, rate * ramp(lift.abs(), 0.0, HELPERS.lift));
        let target =
            HELPERS.follow * (velocity.z / level_mps).atan() - HELPERS.lean_pitch * self.lean;
        let pitch =
            grounded + (HELPERS.flight.pull(target - attitude.pitch, rate) - grounded) * flying;

        let [about_roll, about_pitch, about_yaw] = BUILD.inertia_kgm2;
        attitude.forward * roll * about_roll
            + attitude.across * pitch * about_pitch
            + yaw * about_yaw
    }
}
