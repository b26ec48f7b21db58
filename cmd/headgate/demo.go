package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/headgatedb/headgate/internal/demo"
	"github.com/headgatedb/headgate/secrets"
)

func demoCommand() *cobra.Command {
	o := defaultOptions()
	o.anyFreePort = true
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Load a sample SQLite shop step by step, then keep serving it",
		Long: `Load a sample SQLite shop step by step, then keep serving it.

Everything lives in a temporary directory that is removed at exit. If a port is taken, a free one is used.`,
		Args: cobra.NoArgs,
	}
	o.addCommonFlags(cmd.Flags())
	exit := cmd.Flags().Bool("exit", false, "exit after the last step")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return runDemo(cmd, o, *exit) }
	return cmd
}

func runDemo(cmd *cobra.Command, o *options, exit bool) error {
	dir, err := os.MkdirTemp("", "headgate-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()

	tour := demo.Tour{AdminPassword: rand.Text(), ShopPath: filepath.Join(dir, "source", "shop.db"), Out: cmd.OutOrStdout()}
	if err := demo.CreateShop(ctx, tour.ShopPath); err != nil {
		return err
	}
	o.allowedPaths = append(o.allowedPaths, filepath.Dir(tour.ShopPath))
	o.gate.DataDir = filepath.Join(dir, "data")
	o.gate.AdminPassword = secrets.NewValue(tour.AdminPassword)
	o.gate.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))

	return serve(ctx, o, func(ctx context.Context, started started) error {
		tour.Address = started.address
		if err := tour.Run(ctx); err != nil && ctx.Err() == nil {
			return err
		}
		if exit {
			stop()
		}
		if ctx.Err() == nil {
			fmt.Fprintf(tour.Out, "\nStill serving, until Ctrl-C. Carry on with:\n\n  psql %s\n", tour.AdminURL())
		}
		return nil
	})
}
