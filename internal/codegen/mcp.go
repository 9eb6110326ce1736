package codegen

func generateMCP(Job, *Output) error { return nil }
