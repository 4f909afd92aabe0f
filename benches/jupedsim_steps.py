"""Counts JuPedSim's agent-steps per CPU second, beside `bastide bench crowd`.

    pip install jupedsim
    python benches/jupedsim_steps.py 20000

The crowd crosses an open square by the collision-free speed model, in steps of 50 ms. It has no
moods and no services to choose among.
"""

import math
import statistics
import sys
import time

import jupedsim
import shapely

SPACING_M = 1.5
STEPS = 40
ROUNDS = 3


def steps_per_cpu_second(agents: int) -> float:
    columns = math.isqrt(agents - 1) + 1
    side_m = SPACING_M * (columns + 1)
    simulation = jupedsim.Simulation(
        model=jupedsim.CollisionFreeSpeedModel(),
        geometry=shapely.box(0, 0, 2 * side_m, side_m),
        dt=0.05,
    )
    far_side = simulation.add_exit_stage(shapely.box(2 * side_m - 2, 0, 2 * side_m, side_m))
    journey = simulation.add_journey(jupedsim.JourneyDescription([far_side]))
    for agent in range(agents):
        row, column = divmod(agent, columns)
        place = (SPACING_M * (column + 1), SPACING_M * (row + 1))
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                journey_id=journey, stage_id=far_side, position=place
            )
        )

    def rate() -> float:
        began = time.process_time()
        simulation.iterate(STEPS)
        return agents * STEPS / (time.process_time() - began)

    return statistics.median(rate() for _ in range(ROUNDS))


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or ["20000"]):
        print(f"{count} agents: {steps_per_cpu_second(count):,.0f} steps per CPU second")
