package wire

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/xdg-go/scram"

	"github.com/headgatedb/headgate/internal/session"
	"github.com/headgatedb/headgate/internal/sqlerr"
)

const (
	plainMechanism = "SCRAM-SHA-256"
	boundMechanism = "SCRAM-SHA-256-PLUS"
)

// channelBinding returns the tls-server-end-point binding, or none where the certificate is chosen
// for each client or has a signature for which the binding is undefined.
func channelBinding(config *tls.Config) scram.ChannelBinding {
	if config == nil || len(config.Certificates) != 1 || config.GetCertificate != nil || config.GetConfigForClient != nil {
		return scram.ChannelBinding{}
	}
	leaf, err := x509.ParseCertificate(config.Certificates[0].Certificate[0])
	if err != nil {
		return scram.ChannelBinding{}
	}
	binding, err := scram.NewTLSServerEndpointBinding(&tls.ConnectionState{PeerCertificates: []*x509.Certificate{leaf}})
	if err != nil {
		return scram.ChannelBinding{}
	}
	return binding
}

// authenticate runs SCRAM. An unknown user has a decoy verifier, and fails just as a wrong password does.
func (c *conn) authenticate(client session.Client) error {
	var binding scram.ChannelBinding
	mechanisms := []string{plainMechanism}
	if c.encrypted() && c.server.binding.IsSupported() {
		binding, mechanisms = c.server.binding, []string{boundMechanism, plainMechanism}
	}
	conversation, err := c.newConversation(client.User, binding)
	if err != nil {
		c.server.config.Logger.Error("cannot look up a user", "error", err)
		return sqlerr.New(pgerrcode.CannotConnectNow, "the gateway cannot check passwords now").WithHint("Its log says why.")
	}

	var first pgproto3.SASLInitialResponse
	if err := c.ask(&pgproto3.AuthenticationSASL{AuthMechanisms: mechanisms}, &first); err != nil {
		return err
	}
	if !slices.Contains(mechanisms, first.AuthMechanism) {
		return c.refuse(client, protocolViolation("client selected an invalid SASL authentication mechanism"))
	}
	challenge, err := conversation.Step(string(first.Data))
	binds := strings.HasPrefix(string(first.Data), "p=")
	if err != nil || conversation.AuthzID() != "" || binds != (first.AuthMechanism == boundMechanism) {
		return c.refuse(client, protocolViolation("malformed SCRAM message"))
	}

	var final pgproto3.SASLResponse
	if err := c.ask(&pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)}, &final); err != nil {
		return err
	}
	signature, err := conversation.Step(string(final.Data))
	if err != nil || !conversation.Valid() {
		return c.refuse(client, sqlerr.New(pgerrcode.InvalidPassword, `password authentication failed for user "%s"`, client.User).
			WithHint("Check the user name and the password. An administrator can set a new one with ALTER USER."))
	}
	c.out.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
	c.out.send(&pgproto3.AuthenticationOk{})
	return nil
}

func (c *conn) newConversation(user string, binding scram.ChannelBinding) (*scram.ServerConversation, error) {
	verifier, err := c.server.config.Gate.Verifier(c.ctx, user)
	if err != nil {
		return nil, err
	}
	credentials, err := parseVerifier(verifier)
	if err != nil {
		return nil, err
	}
	// As in PostgreSQL, the user is the one in the startup message, whatever SCRAM's own message says.
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) { return credentials, nil })
	if err != nil {
		return nil, err
	}
	return server.NewConversationWithChannelBinding(binding), nil
}

// ask sends an authentication request and reads the client's answer.
func (c *conn) ask(request pgproto3.BackendMessage, answer pgproto3.FrontendMessage) error {
	c.out.sendNow(request)
	kind, body, err := readMessage(c.socket, maxLoginMessageBytes)
	if _, tooLong := errors.AsType[*sqlerr.Error](err); err != nil && !tooLong {
		return err
	}
	if kind != 'p' || answer.Decode(body) != nil {
		return protocolViolation("expected a SASL response")
	}
	return nil
}

// parseVerifier reads SCRAM-SHA-256$iterations:salt$stored key:server key.
func parseVerifier(verifier string) (scram.StoredCredentials, error) {
	fields := strings.FieldsFunc(verifier, func(r rune) bool { return r == '$' || r == ':' })
	if len(fields) != 5 || fields[0] != plainMechanism {
		return scram.StoredCredentials{}, errors.New("stored verifier is not " + plainMechanism)
	}
	iterations, iterationsErr := strconv.Atoi(fields[1])
	salt, saltErr := base64.StdEncoding.DecodeString(fields[2])
	storedKey, storedErr := base64.StdEncoding.DecodeString(fields[3])
	serverKey, serverErr := base64.StdEncoding.DecodeString(fields[4])
	if err := errors.Join(iterationsErr, saltErr, storedErr, serverErr); err != nil {
		return scram.StoredCredentials{}, fmt.Errorf("stored verifier is damaged: %w", err)
	}
	return scram.StoredCredentials{
		KeyFactors: scram.KeyFactors{Salt: string(salt), Iters: iterations},
		StoredKey:  storedKey,
		ServerKey:  serverKey,
	}, nil
}
