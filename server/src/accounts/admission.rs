//! Getting in by a link from an admin, or by an OpenID provider's word.

use std::sync::Arc;

use bastide_protocol::{
    Digest, PlayerKind, Reason, Rejection,
    api::{
        FinishSignIn, Join, LinkInfo, LinkKind, RegisterNewcomer, ResetPassword, Session,
        SignInOutcome,
    },
};
use bastide_store::{Applicant, Login, NO_PASSWORD, NotAdmitted, rejection, secret::Secret};

use super::{Accounts, name_taken, names, oidc::Provider, password};
use crate::ops::addresses::Caller;

pub(crate) struct Admission {
    accounts: Arc<Accounts>,
    provider: Option<Provider>,
}

fn dead_link() -> Rejection {
    Reason::NotFound.because(
        "this link has been used, withdrawn or cut short, or has expired; ask an admin for another",
    )
}

fn hash(secret: &str) -> Digest {
    Secret(secret.into()).hash()
}

impl Admission {
    pub fn new(accounts: Arc<Accounts>) -> Self {
        let ops = &accounts.ops;
        let provider =
            ops.config.oidc.clone().map(|it| Provider::new(it, ops.identity.derive("openid")));
        Self { accounts, provider }
    }

    /// The provider, for a caller who may use it now.
    pub fn provider(&self, from: Caller) -> Result<&Provider, Rejection> {
        from.require_secure()?;
        self.accounts.ops.rates.sign_ups.spend(&from.address.into())?;
        self.provider
            .as_ref()
            .ok_or_else(|| Reason::NotFound.because("this server has no OpenID provider"))
    }

    pub async fn link(&self, from: Caller, secret: &str) -> Result<LinkInfo, Rejection> {
        from.require_secure()?;
        self.accounts.store.link(hash(secret)).await.map_err(rejection)?.ok_or_else(dead_link)
    }

    /// The hash of a new password, for the bearer of a link of this kind.
    async fn hash_for(
        &self,
        from: Caller,
        (secret, kind): (&str, LinkKind),
        new: String,
    ) -> Result<String, Rejection> {
        if self.link(from, secret).await?.kind != kind {
            return Err(dead_link());
        }
        // A whole class may follow one link at once, and none of them guesses.
        self.accounts.ops.rates.sign_ups.spend(&from.address.into())?;
        password::hash(self.accounts.password_queue(from), new).await
    }

    async fn session(&self, login: Login, token: Secret) -> Result<Session, Rejection> {
        Ok(Session { player: self.accounts.welcome(Some(login)).await?.player, token: token.0 })
    }

    async fn admit(&self, applicant: Applicant<'_>) -> Result<Session, Rejection> {
        let (accounts, name, token) =
            (&self.accounts, names::legible(applicant.name)?, Secret::token());
        accounts.check_may_rename(applicant.guest, name).await?;
        accounts.check_name_is_free(name).await?;
        let applicant = Applicant { name: names::valid(name)?, ..applicant };
        match accounts.store.admit(applicant, token.hash()).await.map_err(rejection)? {
            Ok(login) => self.session(login, token).await,
            Err(NotAdmitted::Link) => Err(dead_link()),
            Err(NotAdmitted::Name) => Err(name_taken()),
            Err(NotAdmitted::Identity) => {
                Err(Reason::Invalid.because("you are a member already; sign in again"))
            }
        }
    }

    pub async fn join(
        &self,
        from: Caller,
        guest: Option<&Login>,
        asked: Join,
    ) -> Result<Session, Rejection> {
        let password_hash =
            &self.hash_for(from, (&asked.secret, LinkKind::Invitation), asked.password).await?;
        let invitation = Some(hash(&asked.secret));
        self.admit(Applicant {
            guest,
            name: &asked.name,
            password_hash,
            invitation,
            identity: None,
        })
        .await
    }

    pub async fn reset(&self, from: Caller, asked: ResetPassword) -> Result<Session, Rejection> {
        let new = self.hash_for(from, (&asked.secret, LinkKind::Reset), asked.password).await?;
        let token = Secret::token();
        let login =
            self.accounts.store.reset_password(hash(&asked.secret), &new, token.hash()).await;
        self.session(login.map_err(rejection)?.ok_or_else(dead_link)?, token).await
    }

    fn needs_invitation(&self) -> bool {
        let config = &self.accounts.ops.config;
        !config.accounts.registration && !config.oidc.as_ref().is_some_and(|it| it.admits_all)
    }

    pub async fn finish(
        &self,
        from: Caller,
        own: Option<&Login>,
        asked: FinishSignIn,
    ) -> Result<SignInOutcome, Rejection> {
        let (provider, store, token) =
            (self.provider(from)?, &self.accounts.store, Secret::token());
        let (identity, suggested_name) = provider.finish(&asked).await?;
        if asked.attach {
            let member = own.filter(|it| it.player.kind == PlayerKind::Member);
            let member =
                member.ok_or_else(|| Reason::NotSignedIn.because("log in as a member first"))?;
            if !store.attach_identity(member.player.id, &identity).await.map_err(rejection)? {
                return Err(Reason::Taken.because("another member signs in with that account"));
            }
        }
        Ok(match store.sign_in_as(&identity, token.hash()).await.map_err(rejection)? {
            Some(login) => SignInOutcome::Member(self.session(login, token).await?),
            None => {
                let (ticket, needs_invitation) =
                    (provider.ticket(&identity), self.needs_invitation());
                SignInOutcome::Newcomer { ticket, suggested_name, needs_invitation }
            }
        })
    }

    pub async fn register(
        &self,
        from: Caller,
        guest: Option<&Login>,
        asked: RegisterNewcomer,
    ) -> Result<Session, Rejection> {
        let identity = self.provider(from)?.redeem(&asked.ticket)?;
        let invitation = asked.invitation.as_deref().filter(|_| self.needs_invitation()).map(hash);
        if self.needs_invitation() && invitation.is_none() {
            return Err(
                Reason::Forbidden.because("new members need an invitation link from an admin")
            );
        }
        let (name, identity) = (&asked.name, Some(&identity));
        self.admit(Applicant { guest, name, password_hash: NO_PASSWORD, invitation, identity })
            .await
    }
}
