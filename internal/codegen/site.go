package codegen

func generateSite(Job, *Output) error { return nil }
