import LoginCLI

LoginApp.main()
