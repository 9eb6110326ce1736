package codegen

func generateSDKs(Job, *Output) error { return nil }
