package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/schema"
	"github.com/project-apps/project-apps/internal/engine/toolset"
)

var tokenizer = sync.OnceValue(codec.NewCl100kBase)

type row struct {
	*schema.Profile
	toolset.Cost
}

func measureProfiles(ctx context.Context, address, key string) ([]row, error) {
	var rows []row
	for _, profile := range ops.Schema().Profiles {
		cost, err := measure(ctx, address+"/mcp?profile="+profile.Name, key)
		if err != nil {
			return nil, fmt.Errorf("measure %s: %w", profile.Name, err)
		}
		rows = append(rows, row{profile, cost})
	}
	return rows, nil
}

// measure counts what the server sends, and takes no figure from it or from the generator.
func measure(ctx context.Context, endpoint, key string) (cost toolset.Cost, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	if err != nil {
		return cost, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return cost, err
	}
	defer func() { _ = response.Body.Close() }()
	var answer struct {
		Result struct {
			Tools []struct {
				Description string
				InputSchema json.RawMessage
			}
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || len(answer.Result.Tools) == 0 {
		return cost, errors.Join(fmt.Errorf("tools/list answered %s, with no tools", response.Status), err)
	}
	for _, tool := range answer.Result.Tools {
		var compact bytes.Buffer
		compactErr := json.Compact(&compact, tool.InputSchema)
		described, describedErr := tokenizer().Count(tool.Description)
		typed, typedErr := tokenizer().Count(compact.String())
		cost.Tools, cost.Tokens, err = cost.Tools+1, cost.Tokens+described+typed, errors.Join(err, compactErr, describedErr, typedErr)
	}
	return cost, err
}
