//! Why something failed, and the notice that says so.

use crate::{i18n::tr, ui::FailureNotice};
use guiyi_worker::{Failure, workbench::Problem};
use leptos::prelude::*;

#[derive(Clone)]
pub enum Trouble {
    /// A fault in the user's text or file.
    Input(Problem),
    Engine(Failure),
}

impl From<Problem> for Trouble {
    fn from(problem: Problem) -> Self {
        Self::Input(problem)
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self::Engine(failure)
    }
}

impl Trouble {
    pub fn notice(self) -> AnyView {
        match self {
            Self::Input(Problem { chinese, english }) => {
                let words = move || tr(&chinese, &english).clone();
                view! { <p class="notice error" role="alert">{words}</p> }.into_any()
            }
            Self::Engine(failure) => view! { <FailureNotice failure /> }.into_any(),
        }
    }
}
