package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"syscall"
)

// tlsConfig returns nil when no certificate is given.
func (o *options) tlsConfig() (*tls.Config, error) {
	if o.tlsCert == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(o.tlsCert, o.tlsKey)
	if err != nil {
		return nil, fmt.Errorf("load --tls-cert and --tls-key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

// listen binds the address that a flag names.
func (o *options) listen(flag, address string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", flag, address, err)
	}
	if o.needsTLS(resolved) && o.tlsCert == "" {
		return nil, fmt.Errorf("%s %s reaches beyond loopback: add --tls-cert and --tls-key, or --insecure-listen", flag, address)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if errors.Is(err, syscall.EADDRINUSE) && o.anyFreePort {
		listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: resolved.IP})
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

func (o *options) needsTLS(address net.Addr) bool {
	return !address.(*net.TCPAddr).IP.IsLoopback() && !o.insecureListen
}
