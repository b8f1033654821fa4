import LoginCLI

runLoginFlow()
