package account_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/project-apps/project-apps/internal/auth/account"
	"github.com/project-apps/project-apps/internal/auth/account/accounttest"
	"github.com/project-apps/project-apps/internal/engine/fault"
)

func guess(t *testing.T, f *accounttest.Fixture, attempt account.Attempt, times int) {
	t.Helper()
	for range times {
		expect(t, fault.Unauthorized, second(f.Verify(t.Context(), attempt)))
	}
}

func TestTheWaitAfterWrongPasswordsDoublesUpToFiveMinutes(t *testing.T) {
	f, ctx := accounttest.NewFixture(t), t.Context()
	wrong, right := asOwner("a wrong guess"), asOwner(accounttest.Password)
	guess(t, f, wrong, 9)
	for _, seconds := range []time.Duration{1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300} {
		guess(t, f, wrong, 1)
		refusal := fault.From(second(f.Verify(ctx, right)))
		if refusal.Code != fault.RateLimited || refusal.Wait != seconds*time.Second {
			t.Fatalf("got %s with a wait of %v, want %v", refusal.Code, refusal.Wait, seconds*time.Second)
		}
		f.Wait(refusal.Wait)
	}
	f.Must(second(f.Verify(ctx, right)))
	guess(t, f, wrong, 2) // a success starts the count again
}

func TestWhatEndsTheWaitForAnAccountsOwner(t *testing.T) {
	f, ctx := accounttest.NewFixture(t), t.Context()
	wrong, right := asOwner("a wrong guess"), asOwner(accounttest.Password)
	proof, err := f.Verify(ctx, right)
	f.Must(err)
	guess(t, f, wrong, 10)

	right.BrowserToken = "made up"
	expect(t, fault.RateLimited, second(f.Verify(ctx, right)))
	right.BrowserToken = proof.BrowserToken()
	f.Must(second(f.Verify(ctx, right)))
	expect(t, fault.RateLimited, second(f.Verify(ctx, wrong)))

	f.Wait(time.Hour)
	guess(t, f, wrong, 10)
	hash, err := account.HashPassword(ctx, accounttest.Password)
	f.Must(err)
	f.Must(f.SetPassword(ctx, account.FirstOwner, hash))
	f.Must(second(f.Verify(ctx, asOwner(accounttest.Password))))
}

func TestGuessesSentTogetherAreCounted(t *testing.T) {
	f := accounttest.NewFixture(t)
	var checked atomic.Int64
	var all sync.WaitGroup
	for range 150 {
		all.Go(func() {
			if fault.Is(second(f.Verify(t.Context(), asOwner("a wrong guess"))), fault.Unauthorized) {
				checked.Add(1)
			}
		})
	}
	all.Wait()
	// Two passwords may be checked at once, so one more can slip in.
	if got := checked.Load(); got < 10 || got > 11 {
		t.Errorf("%d of 150 guesses were checked, want 10 or 11", got)
	}
}
