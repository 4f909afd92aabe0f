//! Whole-system tests, over real sockets and real databases.

mod abuse;
mod accounts;
mod analytics;
mod backup;
mod bots;
mod city;
mod cluster;
mod command_line;
mod compose;
mod crash;
mod endurance;
mod faults;
mod forgetting;
mod lobby;
mod outage;
mod privacy;
mod races;
mod real_time;
mod regions;
mod seats;
mod support;
mod ticking;
mod transports;
mod types;
