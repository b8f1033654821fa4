import LoginCLI

loginApp().main()
