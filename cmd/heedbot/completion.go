package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/heedbot/heedbot/cmd/heedbot/internal/config"
)

// addCompletion adds the completion command, and tells shells what each verb's
// arguments and flags take. It needs the verbs and the output to be set.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	words := func(all ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(all, cobra.ShellCompDirectiveNoFileComp)
	}
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	configs := cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
	args := map[string]cobra.CompletionFunc{"crawl": configs, "recheck": configs, "verify": folders, "check": nil, "init": nil}
	flags := map[string]cobra.CompletionFunc{
		"dedup":      words("none", "exact", "near"),
		"format":     words("parquet", "jsonl"),
		"mask":       words("email", "phone", "ip", "secret"),
		"log-format": words("text", "json"),
	}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if complete, listed := args[cmd.Name()]; listed {
			cmd.ValidArgsFunction = complete
		} else if !cmd.HasSubCommands() {
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			complete := flags[f.Name]
			switch takes, _ := pflag.UnquoteUsage(f); {
			case len(f.Annotations[keyAnnotation]) > 0 && takes != "":
				complete = words(config.Choices(f.Annotations[keyAnnotation][0])...)
			case complete != nil:
			case takes == "folder":
				complete = folders
			case takes == "file", takes == "FILE", takes == "":
				return
			default:
				complete = cobra.NoFileCompletions
			}
			_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // It fails only if the flag has a completion already.
		})
		if cmd.Name() == "completion" {
			cmd.Example = `  source <(heedbot completion bash)
  heedbot completion zsh > "${fpath[1]}/_heedbot"
  heedbot completion fish > ~/.config/fish/completions/heedbot.fish`
		}
	}
}
