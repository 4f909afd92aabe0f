//! Maps, the world, and what each seat is told of it.

mod crowd;
mod estimate;
mod extracts;
mod fog;
mod formats;
mod lag;
mod many_players;
mod maps;
mod moods;
mod osm;
mod play;
mod reckoning;
mod reference;
mod regions;
mod relay;
mod rewards;
mod roam;
mod scenarios;
mod shores;
mod swarm;
mod syntax;
