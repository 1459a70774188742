from encounter_log_cli import main

main()
