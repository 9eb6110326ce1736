package bench

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

const ownerPassword = "a password for the benchmark"

// signIn gives the owner a password, and signs a browser in with it.
func (s *sweep) signIn() (visitor, error) {
	setPassword := s.ours(s.dir, "user", "set-password", commonUser)
	setPassword.Stdin = strings.NewReader(ownerPassword)
	jar, err := cookiejar.New(nil)
	if err = errors.Join(err, run(setPassword)); err != nil {
		return visitor{}, err
	}
	origin := &url.URL{Scheme: "http", Host: s.addr}
	v := visitor{&http.Client{Jar: jar}, origin.String()}
	s.time("browser", "sign in, up to a process's first dashboard", 1, func() (string, error) {
		_, err := v.open("/login", url.Values{"email": {commonUser}, "password": {ownerPassword}})
		return "", err
	})
	if len(jar.Cookies(origin)) == 0 {
		return v, errors.New("signing in to the console failed")
	}
	return v, nil
}

// credentials gets a token in each way that there is.
func (s *sweep) credentials() error {
	integration, err := s.call(http.MethodPost, "/api/v1/integrations", fields{"name": "Swept"})
	if err != nil {
		return err
	}
	s.timeOAuth("a token from client credentials", "/oauth/token", url.Values{
		"grant_type": {"client_credentials"},
		"client_id":  {gjson.GetBytes(integration, "clientId").Str}, "client_secret": {gjson.GetBytes(integration, "clientSecret").Str},
	})
	v, err := s.signIn()
	if err != nil {
		return err
	}
	s.timeJSON("REST", "login", "/api/v1/auth/login", `{"email": "`+commonUser+`", "password": "`+ownerPassword+`"}`)
	s.authorize(v)
	return nil
}

// authorize takes a new client from its registration to the end of its grant.
func (s *sweep) authorize(v visitor) {
	const redirect = "swept://done" // no browser follows it
	v.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := s.timeJSON("OAuth", "register a client", "/oauth/register",
		`{"client_name": "Swept", "redirect_uris": ["`+redirect+`"], "grant_types": ["authorization_code", "refresh_token"]}`).Get("client_id").Str
	verifier := rand.Text() + rand.Text()
	challenge := sha256.Sum256([]byte(verifier))
	question := "/oauth/authorize?" + url.Values{
		"response_type": {"code"}, "client_id": {client}, "redirect_uri": {redirect},
		"code_challenge_method": {"S256"}, "code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])},
	}.Encode()
	var code string
	s.time("OAuth", "ask for consent, and allow", 1, func() (string, error) {
		page, err := v.open(question, nil)
		if err != nil {
			return "", err
		}
		values := hiddenValues(page)
		values.Set("decision", "allow")
		values.Set("workspace", "main")
		allowed, err := answerOf(v.PostForm(v.origin+question, values))
		if _, query, _ := strings.Cut(allowed.header.Get("Location"), "?"); err == nil {
			values, err = url.ParseQuery(query)
		}
		if code = values.Get("code"); code == "" {
			err = cmp.Or(err, errors.New("no code came back"))
		}
		return "", err
	})
	tokens := s.timeOAuth("a token from a code", "/oauth/token", url.Values{
		"grant_type": {"authorization_code"}, "client_id": {client}, "code": {code}, "redirect_uri": {redirect}, "code_verifier": {verifier},
	})
	tokens = s.timeOAuth("refresh a token", "/oauth/token", url.Values{
		"grant_type": {"refresh_token"}, "client_id": {client}, "refresh_token": {tokens.Get("refresh_token").Str},
	})
	s.timeOAuth("revoke a grant", "/oauth/revoke", url.Values{"client_id": {client}, "token": {tokens.Get("refresh_token").Str}})
}

func (s *sweep) timeOAuth(call, path string, form url.Values) gjson.Result {
	return s.timePost("OAuth", call, path, "application/x-www-form-urlencoded", form.Encode())
}

func (s *sweep) timeJSON(via, call, path, body string) gjson.Result {
	return s.timePost(via, call, path, "application/json", body)
}

// timePost sends one request without a key, and gives its answer.
func (s *sweep) timePost(via, call, path, contentType, body string) gjson.Result {
	var got []byte
	s.time(via, call, 1, func() (_ string, err error) {
		got, err = s.post(path, http.Header{"Content-Type": {contentType}}, strings.NewReader(body))
		return "", err
	})
	return gjson.ParseBytes(got)
}
