package codegen

func generateREST(Job, *Output) error { return nil }
