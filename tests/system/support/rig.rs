//! A server in the test's own process, and its users.

use std::{ops::Deref, sync::Arc, time::Duration};

use bastide_bots::carcassonne::search;
use bastide_carcassonne::Carcassonne;
use bastide_client::{BareConnection, Client, Table, Trust};
use bastide_motocross::Motocross;
use bastide_protocol::{
    BotModel, Game, MatchId, MatchSpec, Overview, PlayerId, Reply, Request, Seat, ServerMessage,
};
use bastide_server::{Config, Server};
use bastide_testkit::well::Well;
use bastide_urban::Urban;

use super::{Db, soon};

pub struct Rig {
    pub server: Server,
    pub config: Config,
    pub db: Arc<Db>,
}

pub struct User {
    pub client: Client,
    pub id: PlayerId,
    pub token: String,
}

impl Deref for User {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl User {
    pub async fn sign_up(address: &str, trust: Trust, name: &str, is_bot: bool) -> Self {
        let bot = is_bot.then(|| BotModel { name: "tester".into(), version: "7".into() });
        let client = Client::connect(address, trust).await.unwrap();
        let account = client.sign_up(name, bot).await.unwrap();
        Self { client, id: account.player.id, token: account.token }
    }
    pub async fn sit<G: Game>(&self, match_id: MatchId) -> Table<G> {
        let seat = self.join(match_id, None, None).await.unwrap();
        self.follow(match_id, Some(seat), None).await.unwrap()
    }

    pub async fn overview(&self) -> Overview {
        let Ok(Reply::Overview(overview)) = self.request(Request::Overview).await else { panic!() };
        *overview
    }

    /// Makes a request whose reply names a match.
    pub async fn made(&self, request: Request) -> MatchId {
        match self.request(request).await {
            Ok(Reply::Created { match_id, .. }) => match_id,
            other => panic!("{other:?}"),
        }
    }

    pub async fn register(&self, name: &str) {
        let register = Request::Register { name: name.into(), password: Self::PASSWORD.into() };
        let reply = self.request(register).await.unwrap();
        assert!(matches!(reply, Reply::SignedIn { token: None, .. }), "the guest's token goes on");
    }

    pub const PASSWORD: &str = "a walled town";
}

/// A running match of Carcassonne, by seat.
pub struct Duel {
    pub id: MatchId,
    pub users: [User; 2],
    pub tables: [Table<Carcassonne>; 2],
}

async fn serve(config: &Config, db: &Db) -> Server {
    let index = ("index.html".to_string(), bytes::Bytes::from("<title>Bastide</title>"));
    let builder = Server::builder(config.clone(), db.data()).pages([index]);
    let builder = builder.game::<Carcassonne>().review::<Carcassonne>(search::review);
    let builder = builder.game::<Well>().real_time::<Urban>(Urban::policy());
    builder.real_time::<Motocross>(Default::default()).start().await.unwrap()
}

impl Rig {
    pub async fn start(db: Db) -> Self {
        Self::with(db, |_| {}).await
    }

    pub async fn with(db: Db, adjust: impl FnOnce(&mut Config)) -> Self {
        Self::on(db.into(), adjust).await
    }

    /// Another node of its cluster, once each knows of the other.
    pub async fn beside(&self, adjust: impl FnOnce(&mut Config)) -> Self {
        let (mut link, other) = (self.link().await, Self::on(self.db.clone(), adjust).await);
        let has_it = |it| matches!(it, ServerMessage::Nodes(all) if all.contains(&other.address()));
        while !has_it(soon(link.next()).await.unwrap()) {}
        other
    }

    async fn on(db: Arc<Db>, adjust: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config::default();
        config.listen.set_port(0);
        config.database.clone_from(&db.url);
        adjust(&mut config);
        let server = serve(&config, &db).await;
        config.listen = server.address();
        Self { server, config, db }
    }

    /// Stops the server, waits for `meanwhile`, and starts it again on a port of its own. Clients
    /// are redirected there.
    pub async fn restart(self, meanwhile: impl AsyncFnOnce(&Db)) -> Self {
        let Self { server, mut config, db } = self;
        let reserved = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        config.listen = reserved.local_addr().unwrap();
        server.shut_down(Some(config.listen.to_string())).await;
        meanwhile(&db).await;
        drop(reserved);
        Self { server: serve(&config, &db).await, config, db }
    }

    /// Stops the server with no farewell, and starts it again where its clients do not find it.
    pub async fn crash(self) -> Self {
        let Self { server, mut config, db } = self;
        drop(server);
        config.listen.set_port(0);
        let server = serve(&config, &db).await;
        Self { server, config, db }
    }

    pub fn address(&self) -> String {
        self.server.address().to_string()
    }

    pub fn trust(&self) -> Trust {
        Trust::Fingerprint(self.server.fingerprint())
    }

    pub async fn link(&self) -> BareConnection {
        BareConnection::open(&self.address(), &self.trust()).await.unwrap()
    }

    /// A client that is not signed in, and reports every failure at once.
    pub async fn stranger(&self) -> Client {
        let client = Client::connect(&self.address(), self.trust()).await.unwrap();
        client.set_patience(Duration::ZERO);
        client
    }

    pub async fn guest(&self, name: &str) -> User {
        User::sign_up(&self.address(), self.trust(), name, false).await
    }

    /// The same account on a new connection.
    pub async fn again(&self, user: &User) -> User {
        let client = self.stranger().await;
        client.sign_in(&user.token, None).await.unwrap();
        User { client, id: user.id, token: user.token.clone() }
    }

    pub async fn bot(&self, name: &str) -> User {
        User::sign_up(&self.address(), self.trust(), name, true).await
    }

    pub async fn duel(&self) -> Duel {
        self.duel_with(|_| {}).await
    }

    pub async fn duel_with(&self, adjust: impl FnOnce(&mut MatchSpec)) -> Duel {
        Duel::between([self.guest("First").await, self.guest("Second").await], adjust).await
    }
}

impl Duel {
    pub async fn between(users: [User; 2], adjust: impl FnOnce(&mut MatchSpec)) -> Self {
        let mut spec = MatchSpec::new(Carcassonne::NAME, 2);
        adjust(&mut spec);
        let (id, code) = users[0].create(spec).await.unwrap();
        for (seat, user) in (0..).zip(&users) {
            user.join(id, Some(Seat(seat)), code.clone()).await.unwrap();
        }
        Duel { id, tables: [users[0].sit(id).await, users[1].sit(id).await], users }
    }
}
