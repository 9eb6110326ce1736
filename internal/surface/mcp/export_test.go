package mcp

import "github.com/mark3labs/mcp-go/server"

// Protocol is the mcp-go server that dispatches every message.
func (s *Server) Protocol() *server.MCPServer { return s.protocol }
