package mask

import "testing"

func TestPublicAddresses(t *testing.T) {
	checkMarked(t, IP,
		"from ⟦93.184.216.34⟧.", "⟦93.184.216.34⟧ - - GET /", "| ⟦104.16.0.1⟧ |", "⟦52.14.77.9⟧-⟦52.14.77.99⟧",
		"use the DNS server ⟦8.8.8.8⟧", "try ⟦8.8.4.4⟧", "Set the DNS Server to ⟦1.1.1.1⟧ or ⟦1.0.0.1⟧.",
		"The server is at ⟦5.6.7.8⟧.", "IP-Adresse: ⟦5.6.7.8⟧", "服务器地址是⟦5.6.7.8⟧。", "ping ⟦4.2.2.2⟧",
		"⟦1.2.3.4⟧:8080", "⟦1.2.3.0⟧/24", "http://⟦1.2.3.4⟧/a", "https://who.example/⟦93.184.216.34⟧",
		"⟦2606:4700:4700::1111⟧.", "[⟦2a00:1450:4001:81b::200e⟧]:443", "⟦2a00:1450::⟧/32", "IPv6:⟦2A00:1450::1⟧: up",
		"Firewall rule ⟦93.184.216.34⟧:443", "routing table ⟦93.184.216.0⟧/24", "tcp/⟦93.184.216.34⟧:443", "from ⟦5.9.243.187⟧ port 22",
		"⟦3.8.120.201⟧ - - [10/Oct/2024]", "The IP address of my machine is ⟦52.0.14.116⟧.",
		"⟦::ffff:1.2.3.4⟧", "⟦2001:4f8:3:ba:\u200b2e0:81ff:fe22:d1f1⟧",
	)
}

func TestOtherAddresses(t *testing.T) {
	for _, addr := range []string{
		"10.200.100.50", "172.16.99.99", "192.168.1.1", "127.0.0.1", "169.254.1.1", "100.64.99.1", "224.0.0.251",
		"255.255.255.0", "0.0.0.255", "192.0.2.1", "198.51.100.7", "203.0.113.7", "198.18.0.1", "256.100.100.100",
		"::1", "fe80::1", "fd00:2a00:1450::1", "ff02::1", "2001:db8::1", "2000::/3", "::ffff:10.4.3.2",
	} {
		checkMarked(t, IP, "The address is "+addr+".")
	}
}

func TestNotAddresses(t *testing.T) {
	checkMarked(t, IP,
		"See section 9.27.4.1 of version 15.4.2, with a limit of 2147483647.",
		"#### 8.8.4.4. Title", "- 54.35.40.1. Title", "## 54.35.40.1 Title", "1.1.1.1 DNS", "Sections 8.8.4.3 and 8.8.4.4",
		"§ 9.9.9.9", "Abschnitt 8.8.4.4", "第8.8.4.4节", "Ask the server. 4.1.2.7 says why.",
		"version 1.2.3.4", "Ver. 93.184.216.34", "v93.184.216.34", "Chrome/120.1.99.109", "Chrome 120.0.0.0",
		"Foo 11.2.0.4", "Intel driver 15.40.48.51", "An IP address is parsed as in 8.9.1.2", "It logs the IP address. Get 52.0.14.116",
		"Driver 31.0.101.50", "SQL Server 12.0.2.1", "The server runs zlib 1.2.3.5", "lib-93.184.216.34",
		"1.3.6.1.4.1.311", "2.16.840.101.113.100.200", "34.216.184.93.in-addr.arpa", "45.121.219.153 €",
		"a::b", "12:30:45", "2024:10:30", "20:1a:2b:3c:4d:5e", "x[2020::4]",
	)
}
