package connect_test

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"

	"github.com/project-apps/project-apps/internal/surface/connect"
)

func TestEachClientGetsItsOwnForm(t *testing.T) {
	expand := strings.NewReplacer(
		"URL", `"https://hq.example.com/mcp?profile=tasks"`,
		"HEADERS", `"headers": {"Authorization": "Bearer cak_a.b"}`,
		"STDIO", `"command": "C:\\My \"apps\"\\hq", "args": ["mcp", "--data-dir", "/data", "--profile", "tasks"]`,
	)
	for _, c := range []struct{ client, way, section, want string }{
		{"claude-code", "key", "mcpServers", `"type": "http", "url": URL, HEADERS`},
		{"claude-code", "oauth", "mcpServers", `"type": "http", "url": URL`},
		{"claude-code", "stdio", "mcpServers", `"type": "stdio", STDIO`},
		{"claude-desktop", "key", "mcpServers", `STDIO, "env": {"MY_HQ_TOKEN": "cak_a.b"}`},
		{"claude-desktop", "stdio", "mcpServers", `STDIO`},
		{"cursor", "key", "mcpServers", `"url": URL, HEADERS`},
		{"cursor", "oauth", "mcpServers", `"url": URL`},
		{"cursor", "stdio", "mcpServers", `STDIO`},
		{"vscode", "key", "servers", `"type": "http", "url": URL, HEADERS`},
		{"vscode", "oauth", "servers", `"type": "http", "url": URL`},
		{"vscode", "stdio", "servers", `"type": "stdio", STDIO`},
		{"codex", "key", "mcp_servers", `"url": URL, "bearer_token_env_var": "MY_HQ_TOKEN"`},
		{"codex", "oauth", "mcp_servers", `"url": URL`},
		{"codex", "stdio", "mcp_servers", `STDIO`},
		{"gemini", "key", "mcpServers", `"httpUrl": URL, HEADERS`},
		{"gemini", "oauth", "mcpServers", `"httpUrl": URL`},
		{"gemini", "stdio", "mcpServers", `STDIO`},
	} {
		config := render(t, c.client, c.way)
		var got, want map[string]any
		decode := map[string]func([]byte, any) error{"json": json.Unmarshal, "toml": toml.Unmarshal}[config.Language]
		if err := decode([]byte(config.Text), &got); err != nil || (config.Language == "toml") != (c.client == "codex") {
			t.Fatalf("%s by %s, in %s: %v", c.client, c.way, config.Language, err)
		}
		if err := json.Unmarshal([]byte(`{"`+c.section+`": {"my-hq": {`+expand.Replace(c.want)+`}}}`), &want); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s by %s:\n%s", c.client, c.way, config.Text)
		}
	}
}

func render(t *testing.T, client, way string) connect.Config {
	t.Helper()
	config, err := connect.Render(connect.Setup{
		Client: client, Name: "my-hq", URL: "https://hq.example.com/", Profile: "tasks", Key: map[string]string{"key": "cak_a.b"}[way],
		Stdio: way == "stdio", Command: `C:\My "apps"\hq`, Args: []string{"--data-dir", "/data"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestWhatIsNotAFile(t *testing.T) {
	for got, want := range map[string]string{
		render(t, "claude-desktop", "oauth").Text: "https://hq.example.com/mcp?profile=tasks\n",
		render(t, "codex", "key").Shell:           "export MY_HQ_TOKEN=cak_a.b",
		render(t, "claude-code", "key").Shell: "claude mcp add --transport http my-hq 'https://hq.example.com/mcp?profile=tasks' " +
			"--header 'Authorization: Bearer cak_a.b'",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAShellReadsTheWordsBack(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("aя-='\"\\$ \n*?~#!")), 0, 6, -1)
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 8).Draw(t, "words")
		printed, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\0' `+connect.ShellLine(words...)).Output()
		if got := strings.Split(strings.TrimSuffix(string(printed), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
