//! Motocross: the bike, the tracks and the race.
