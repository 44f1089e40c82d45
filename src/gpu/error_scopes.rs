//! Catches the errors of work on a device, without waiting for its answer.

use std::fmt;
use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use super::GpuError;

type Answer = Pin<Box<dyn Future<Output = Option<wgpu::Error>> + Send>>;

/// The error scopes that a device has not answered yet, each with what was going on in it.
///
/// A native device answers at once. A browser answers some frames later, so there an error is reported by a later call.
#[derive(Default)]
pub(super) struct ErrorScopes(Mutex<Vec<(&'static str, Answer)>>);

impl fmt::Debug for ErrorScopes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("ErrorScopes").finish_non_exhaustive()
    }
}

impl ErrorScopes {
    pub fn add(&self, doing: &'static str, answer: impl Future<Output = Option<wgpu::Error>> + Send + 'static) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((doing, Box::pin(answer)));
    }

    /// Takes the answers that have come, and fails with the first error among them.
    pub fn poll(&self) -> Result<(), GpuError> {
        let mut first_error = None;
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain_mut(|(doing, answer)| {
            let polled = answer.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            if let Poll::Ready(Some(error)) = &polled {
                first_error.get_or_insert_with(|| GpuError::failed(doing, error));
            }
            polled.is_pending()
        });
        first_error.map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_answer_is_reported_once_by_a_later_poll() {
        let (scopes, mut polls) = (ErrorScopes::default(), 0);
        let error = || wgpu::Error::Internal { source: "lost".into(), description: "it broke".to_owned() };
        let answer = std::future::poll_fn(move |_| {
            polls += 1;
            if polls < 3 { Poll::Pending } else { Poll::Ready(Some(error())) }
        });
        scopes.add("drawing", answer);
        let reports = [(); 4].map(|()| scopes.poll().err().map(|error| error.to_string()));
        assert_eq!(reports, [None, None, Some("the GPU failed while drawing: it broke".to_owned()), None]);
    }
}
