//! Whole-system tests, over real sockets and real databases.

mod accounts;
mod analytics;
mod bots;
mod city;
mod command_line;
mod crash;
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
