package health

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestHandler(t *testing.T) {
	for _, c := range []struct {
		path   string
		ready  bool
		status int
		body   string
	}{
		{"/healthz", false, http.StatusOK, "ok"},
		{"/readyz", true, http.StatusOK, "ok"},
		{"/readyz", false, http.StatusServiceUnavailable, "not ready"},
		{"/metrics", true, http.StatusOK, `headgate_build_info{version="v1.2.3"} 1`},
		{"/metrics", true, http.StatusOK, "go_goroutines"},
		{"/other", true, http.StatusNotFound, "not found"},
	} {
		reply := httptest.NewRecorder()
		Handler("v1.2.3", func() bool { return c.ready }).ServeHTTP(reply, httptest.NewRequest(http.MethodGet, c.path, nil))
		if reply.Code != c.status || !strings.Contains(reply.Body.String(), c.body) {
			t.Errorf("%s (ready %t) = %d %q, want %d %q", c.path, c.ready, reply.Code, reply.Body, c.status, c.body)
		}
	}
}
